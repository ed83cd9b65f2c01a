"""The console's own dark and light themes."""

from textual.theme import Theme

DARK = Theme(
    "modbot-dark",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#e0af68",
    warning="#e0af68",
    error="#f7768e",
    success="#73c991",
    foreground="#d5d9e8",
    background="#16171f",
    surface="#1e202c",
    panel="#292c3d",
    variables={"footer-key-foreground": "#7aa2f7", "block-cursor-foreground": "#16171f"},
)
LIGHT = Theme(
    "modbot-light",
    primary="#2f5fc4",
    secondary="#7a45c0",
    accent="#a86400",
    warning="#a86400",
    error="#c62846",
    success="#237a45",
    foreground="#252838",
    background="#fbfbfd",
    surface="#f0f1f6",
    panel="#e0e3ee",
    dark=False,
    variables={"footer-key-foreground": "#2f5fc4", "block-cursor-foreground": "#ffffff"},
)
