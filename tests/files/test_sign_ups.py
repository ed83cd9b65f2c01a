import openpyxl
import pytest

from modbot.errors import ModbotError
from modbot.files.grid import read_grid, write_grid
from modbot.files.sign_ups.cells import references
from modbot.files.sign_ups.mmr import declared_mmr
from modbot.files.sign_ups.sheet import read_sign_ups
from modbot.files.sign_ups.vetted_copy import write_copy

A, B, C = (f"https://www.dotabuff.com/players/10000000{n}" for n in (1, 2, 3))


@pytest.fixture(params=["sheet.csv", "sheet.xlsx"])
def read(request, tmp_path):
    def read(*rows, choices=()):
        write_grid(tmp_path / request.param, rows)
        return read_sign_ups(tmp_path / request.param, choices)

    return read


def brief(sheet):
    return [(entry.name, entry.accounts, entry.mmr) for entry in sheet.entries]


def test_a_form_with_a_title_and_long_questions(read):
    sheet = read(
        ["Season 3"],
        [
            *("Timestamp", "Email", "Peak MMR", "List any accounts other than your main"),
            *("Your main account (no smurfs), e.g. dotabuff.com/players/123456789", "Team name"),
            *("Discord name", "MMR now", "Your captain's Dotabuff"),
        ],
        ["12/1/2026 19:04:11", "a@b.example", "6000", "", "", "Owls", "cy", "", C],
        [],
        ["12/1/2026 19:05:11", "c@d.example", "6000", f"{B},\n{C}.", A, "Ants", "ann", "5.1k", C],
    )
    assert brief(sheet) == [("cy", [], None), ("ann", [A, B, C], 5100)]
    assert [entry.row for entry in sheet.entries] == [3, 5]
    assert sheet.entries[0].problems == ("No account is given.",)


@pytest.mark.parametrize("header", [[], [["Когда", "Кто", "Рейтинг", "Ссылка", "Ещё"]]])
def test_columns_are_found_by_their_contents(read, header):
    sheet = read(
        *header, ["1.12.2026 9:00", "ann", "3,200", A, C], ["2.12.2026 9:00", "bo", "900", B, "нет"]
    )
    assert brief(sheet) == [("ann", [A], 3200), ("", [C], None), ("bo", [B], 900)]
    assert not any(entry.problems for entry in sheet.entries)


def test_a_second_link_to_the_same_player_is_no_alternate(read):
    steam = "https://steamcommunity.com/id/ann"
    sheet = read(
        ["Name", "Dotabuff Link:", "Steam profile", "Do you have a second account?"],
        ["ann", A, steam, "Yes"],
        ["bo", B, "", "No"],
    )
    assert [(each.accounts, each.repeats, each.problems) for each in sheet.entries] == [
        ([A], (steam,), ()),
        ([B], (), ()),
    ]


def test_ids_that_a_spreadsheet_rounded_are_not_looked_up(read):
    sheet = read(["Steam ID"], ["7.65612E+16"], ["76561198060273600"])
    assert all(not each.accounts and "rounded" in each.problems[0] for each in sheet.entries)
    whole = read(["Steam ID"], ["76561198060273647"], ["76561198060273600"])
    assert all(each.accounts for each in whole.entries)


def test_an_alternate_that_is_only_named_marks_its_row(read):
    sheet = read(["Account link", "Second account"], [A, "xX_Slayer"], [B, "I don't have one"])
    assert [len(each.problems) for each in sheet.entries] == [1, 0]


def test_results_replace_those_of_an_earlier_run(read, tmp_path):
    out = tmp_path / "out.csv"
    write_copy(read(["Title"], ["Name", "Dotabuff"], ["ann", A]), out, [["fail", "Why.", B]])
    again = read_sign_ups(out)
    assert brief(again) == [("ann", [A], None)]
    write_copy(again, out, [["pass", "", A]])
    assert [row[:5] for row in read_grid(out)[1:]] == [
        ["Name", "Dotabuff", "Result", "Reasons", "Links"],
        ["ann", A, "pass", "", A],
    ]


def test_a_sheet_without_accounts_is_refused(read):
    with pytest.raises(ModbotError, match="no column of accounts"):
        read(["Name", "MMR"], ["ann", "3000"])


def test_cells_as_people_type_them():
    assert references("ID: 100134623 (old one is STEAM_0:1:55)") == ["100134623", "STEAM_0:1:55"]
    assert references("100,134,623") == ["100134623"]


@pytest.mark.parametrize(
    ("mmr", "spellings"),
    {
        3500: ("3 500", "3\xa0500", "3\u202f500", "3.500", "3'500", "3,5к", "3k5", "３５００"),
        9500: ("rank 850, 9500 mmr", "rank 850 9500", "top 500 (9.5k)", "9500 #850", "9500, 85th"),
        4200: ("peak 6k, now 4200", "4200 (peak 6000)", "4200.0", "4200 in 2026", "4200-4400"),
        4900: ("Divine 2 (4,9k)", "~4.9k", "Divine 4900", "was 6k now 4.9k", "mmr 4900 rank 300"),
        3465: ("Legend 3", "legend III", "Legend", "Legend 3 (peak 6k)"),
        5620: ("Immortal", "Immortal 850", "immortal, rank 1200"),
        None: ("uncalibrated", "core 4500 support 3000", "top 500", "4.5", "850 9500", "35OO"),
    }.items(),
)
def test_an_mmr_as_people_type_it(mmr, spellings):
    assert {each: (declared_mmr(each) or [None])[0] for each in spellings} == dict.fromkeys(
        spellings, mmr
    )


def test_a_row_says_when_its_mmr_is_a_medal_or_cannot_be_told(read):
    first, second = read(["Dotabuff", "MMR"], [A, "Archon 2"], [B, "3000 or 5000"]).entries
    assert (first.tier, first.remarks) == (42, ('The MMR "Archon 2" is taken as about 2,541.',))
    assert second.mmr is None and "Could not tell" in second.remarks[0]


AUCTION = ["Winner:", "Cost:", "Discord ID:", "Dotabuff Link:", "MMR:", "Player statement:"]


def test_names_come_from_the_discord_column_and_never_from_a_statement(read):
    sheet = read(AUCTION, ["", "", "@Ann", A, "3000", "I play mid"], ["", "", "bo", B, "900", "hi"])
    assert [(each.name, each.handle) for each in sheet.entries] == [("@Ann", "ann"), ("bo", "bo")]
    ids = ("812345678901234567", "812345678901234000")
    sheet = read(AUCTION, ["", "", ids[0], A, "3000", "I play mid"], ["", "", ids[1], B, "", "hi"])
    assert [(each.name, each.discord_id) for each in sheet.entries] == [
        ("", int(ids[0])),
        ("", None),
    ]


def test_any_guess_can_be_overruled(read):
    rows = (AUCTION, ["Owls", "40", "ann", A, "3000", B])
    choices = ["team=winner", "MMR = B", "account=Player statement", "alternates=D", "name=none"]
    (entry,) = read(*rows, choices=[*choices, "discord=none"]).entries
    assert (entry.name, entry.accounts, entry.mmr, entry.team) == ("", [B, A], 40, "Owls")
    with pytest.raises(ModbotError, match=r'No column is called "rating".*E MMR'):
        read(*rows, choices=["mmr=rating"])
    with pytest.raises(ModbotError, match="The roles are account"):
        read(*rows, choices=["colour=A"])


@pytest.mark.parametrize("title", ["Player statement:", "Anything else?", "Tell the captains"])
@pytest.mark.parametrize(
    ("said", "mentioned"),
    [
        (f"real account: {B}", [(B, True)]),
        (f"I love mid. My smurfs are {B} and {C}.", [(B, True), (C, True)]),
        (f"{B} is my main account", [(B, True)]),
        (f"I usually play on {B}. My other dotabuff: {C}", [(B, True), (C, True)]),
        (f"I want to play with my friend {B}", [(B, False)]),
        (f"My alt is {B}, and my brother is {C}", [(B, True), (C, False)]),
        (f"{B} is not my account, I only share the name", [(B, False)]),
        (f"not my account but please check {B}", [(B, False)]),
        (f"This isn't my main, real account: {B}", [(B, True)]),
        (f"I think {B} is a smurf account", [(B, False)]),
        (f"Last season we lost to a smurf account {B}", [(B, False)]),
        (f"I play on the same team as {B}", [(B, False)]),
        (f"my account was reported by {B}", [(B, False)]),
        (f"my main concern is {B}", [(B, False)]),
        (f"I have a smurf, and my main is {B}", [(B, True)]),
        ("I have 1234567 pings and 12000 hours", []),
    ],
)
def test_an_account_in_a_statement_is_no_second_player(read, title, said, mentioned):
    (entry,) = read(["Name", "Dotabuff", title], ["ann", A, said]).entries
    assert (entry.accounts, list(entry.mentioned), entry.repeats) == ([A], mentioned, ())


@pytest.mark.parametrize(
    ("said", "accounts"),
    [(f"No, but my brother is {B}", [A]), (f"{B} for playing with friends", [A, B])],
)
def test_a_no_among_the_alternates_declares_nothing(read, said, accounts):
    (entry,) = read(["Name", "Dotabuff", "Alts"], ["ann", A, said]).entries
    assert entry.accounts == accounts


def test_a_note_within_a_question_does_not_make_it_free_text(read):
    titles = ["Discord (so we can message you)", "Steam profile (note: public)", "MMR (see note)"]
    assert brief(read(titles, ["ann", A, "3000"])) == [("ann", [A], 3000)]


@pytest.mark.parametrize(
    ("named", "teams"),
    [
        ({0: "Owls", 5: "Bats"}, ["Owls"] * 5 + ["Bats"] * 6),
        ({0: "Owls", 2: "Bats"}, ["Owls", "", "Bats"] + [""] * 8),
        ({0: "Owls"}, ["Owls"] + [""] * 10),
    ],
)
def test_a_team_named_once_over_its_block_is_each_players(read, named, teams):
    rows = ([named.get(n, ""), f"player{n}x", f"{A}{n}"] for n in range(11))
    assert [each.team for each in read(["Team", "Name", "Dotabuff"], *rows).entries] == teams


@pytest.mark.parametrize("team", ["Current team", "Season 12 team", "Team/Captain", "Equipo"])
def test_a_team_and_discord_ids_under_other_headings(read, team):
    rows = ([name, f"41234567890123456{n}", f"{A}{n}", "Owls"] for n, name in enumerate("ab"))
    first = read(["Name", "User ID", "Dotabuff", team], *rows).entries[0]
    assert (first.name, first.discord_id, first.team) == ("a", 412345678901234560, "Owls")


def test_teams_and_divisions(read):
    titles = [
        "Division",
        "Team name",
        "Discord",
        "Dotabuff",
        "Previous team",
        "Do you have a team?",
    ]
    sheet = read(titles, ["1.0", "Owls.", "ann", A, "Ants", "yes"], ["2", "TBD", "bo", B, "", "no"])
    assert [(each.name, each.team, each.division) for each in sheet.entries] == [
        ("ann", "Owls", "1"),
        ("bo", "", "2"),
    ]


@pytest.mark.parametrize(
    "titles",
    [
        [f"Player {n} {what}" for n in (1, 2, 3) for what in ("name", "Dotabuff", "MMR", "alts")],
        ["Name", "Dota 2 account", "MMR", "Alts"] * 3,
        [
            f"{who} {what}"
            for who in ("Captain", "Second player", "Sub")
            for what in ("name", "Dotabuff", "MMR", "alts")
        ],
    ],
)
def test_teammates_are_players_of_their_own(read, titles):
    sheet = read(
        ["Team", *titles],
        ["Owls", "ann", A, "3000", "", "bo", B, "900", C, "", "", "", ""],
        ["Ants", "cy", C, "2000", "no", "di", "later", "", "", "ed", "100000005", "1000", ""],
    )
    assert brief(sheet) == [
        ("ann", [A], 3000),
        ("bo", [B, C], 900),
        ("cy", [C], 2000),
        ("di", [], None),
        ("ed", ["100000005"], 1000),
    ]
    assert [entry.row for entry in sheet.entries] == [2, 2, 3, 3, 3]


def test_a_captain_who_is_also_a_player_counts_once(read):
    sheet = read(["Captain Dotabuff", "Player 1", "Player 2"], [A, A, B])
    assert [entry.accounts for entry in sheet.entries] == [[A], [B]]


def test_a_workbook_keeps_its_tabs_links_types_and_formulas(tmp_path):
    book = openpyxl.Workbook()
    tab = book.active
    tab.title = "Answers"
    tab.append(["Name", "Dotabuff", "Result", "Fee"])
    tab.append(["ann", "Dotabuff", "paid", 5, "=D2*2"])
    tab.append(["bo", f'=HYPERLINK("{B}","me")'])
    tab["A2"].hyperlink = tab["B2"].hyperlink = A
    book.create_sheet("Teams").append(["draft"])
    book.save(tmp_path / "0.xlsx")
    for run in (0, 1):
        sheet = read_sign_ups(tmp_path / f"{run}.xlsx")
        assert brief(sheet) == [("ann", [A], None), ("bo", [B], None)]
        write_copy(sheet, tmp_path / f"{run + 1}.xlsx", [["fail", f"={run}", A], ["pass", "", B]])
    book = openpyxl.load_workbook(tmp_path / "2.xlsx")
    tab = book["Answers"]
    assert book.sheetnames == ["Answers", "Teams"] and tab["B2"].hyperlink.target == A
    assert [row[:8] for row in tab.values][:2] == [
        ("Name", "Dotabuff", "Result", "Fee", None, "Vet result", "Vet reasons", "Vet links"),
        ("ann", "Dotabuff", "paid", 5, "=D2*2", "fail", "=1", A),
    ]
    assert (tab["E2"].data_type, tab["G2"].data_type) == ("f", "s")


@pytest.mark.parametrize(
    "titles", [["1. Name", "2. Dotabuff", "3. Steam profile"], ["Кто", "Ссылка", "Стим"]]
)
def test_one_players_two_links_make_no_team(read, titles):
    steam = "https://steamcommunity.com/id/ann"
    (entry,) = read(titles, ["ann", A, steam]).entries
    assert (entry.name, entry.accounts, entry.repeats) == ("ann", [A], (steam,))


def test_a_team_in_one_cell_is_several_players(read):
    sheet = read(["Team name", "Players' Dotabuff links"], ["Owls", f"{A}\n{B}"], ["Ants", C])
    assert [(entry.row, entry.accounts) for entry in sheet.entries] == [
        (2, [A]),
        (2, [B]),
        (3, [C]),
    ]


def test_a_teams_alternates_are_vetted(read):
    titles = ["Player 1 Dotabuff", "Player 2 Dotabuff", "List any alt accounts of your team"]
    entries = read(titles, [A, B, "100000003"]).entries
    assert [(entry.accounts, entry.has_main) for entry in entries][2:] == [(["100000003"], False)]


def test_a_team_of_short_ids(read):
    titles, ids = [f"Player {n} Dotabuff" for n in (1, 2, 3)], ["200001", "200002", "200026"]
    sheet = read(["Team", *titles], ["Owls", *ids])
    assert [entry.accounts for entry in sheet.entries] == [[each] for each in ids]
