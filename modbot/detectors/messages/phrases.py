"""How people warn of a link, and how they push one, in the languages that players speak most.

Each row is one language: English, Russian and Ukrainian, Spanish and Portuguese, German, French,
Filipino. Polish, Indonesian and Turkish have only "scam" and "do not click". Chinese has no spaces,
so it stands apart. The text is in lower case, without accents.
"""

import re
from functools import cache

from modbot.detectors.text.letters import visible

# Stands for an unfamiliar link.
LINK = "LINK"

_SCAM = (
    r"(?:scam\w*|phish\w*|fake|malware|virus|fraud\w*"
    r"|скам\w*|ф[иі]шинг\w*|мошенни\w*|шахра\w*|развод\w*|розвод\w*|обман\w*|лохотрон\w*|фейк\w*"
    r"|в[иі]рус\w*|estafa\w*|timo|fals[oa]|golpe\w*|betrug\w*|abzocke|arnaque\w*|escroquerie"
    r"|hameconnage|peke|budol|manloloko|panloloko"
    r"|oszust\w*|penipu\w*|doland[iı]r[iı]c[iı]\w*)"
)
_OPEN = r"(?:click\w*|open|visit|follow|enter|touch|fall|log ?in|log|sign|go (?:to|on|there))"

_PHRASES = {
    "forbids": (
        rf"(?:don'?t|do not|never|nobody|no one) (?:\w+ )?(?:{_OPEN}|use|trust)"
        r"|(?:stay|keep) away"
        rf"|avoid (?:this|that|these|{LINK})"
        r"|не (?:\w+ )?(?:переход|заход|открыва|відкрива|нажима|натиска|кл[иі]ка|тыка|жми|тисн"
        r"|лог[иі]н|ввод|вход|вед[иі]т|верь|вір)\w*"
        r"|(?:no|nao|nunca|nadie|ninguem) (?:le |lo |se )?(?:entr[ea]|abr[aei]|cli[cq]|acess|caig"
        r"|caia|ingres|met[ae]|(?:hag|de)\w* cli)\w*"
        r"|nicht (?:\w+ ){0,4}?(?:an|drauf)?(?:klicken|offnen|einloggen)|finger weg"
        r"|(?:klick|offne)\w* (?:\w+ ){0,3}?nicht"
        r"|(?:cliqu|ouvr|n'ouvr|n'all|connect)\w* (?:surtout )?pas|ne pas (?:cliquer|ouvrir)"
        r"|(?:hu)?wag (?:\w+ ){0,3}?(?:i?click|i?pindot|pindutin|buksan|mag ?log)\w*"
        r"|nie (?:klika|wchodz|otwiera|loguj)\w*|jangan (?:di ?)?(?:klik|buka|login)"
        r"|(?:t[iı]klama|girme)(?:y[iı]n)?",
        "(?:不要|别|別|勿)(?:点|點|打开|打開|登录|登入|进|信|上当)",
    ),
    "condemns": (
        rf"(?:is|are|it'?s|that'?s|это|це|es|e|ist|est|c'est) "
        rf"(?:(?:an?|un[ae]?|uma?|eine?) )?{_SCAM}"
        rf"|{LINK} {_SCAM}|{_SCAM} (?:yan|iyan|to|ito|yun)"
        r"|(?:steal|stole|hijack|угон|угна|крад|укра[дл]|вору|викрад|roba|robo|rouba|klau|stiehl"
        r"|vole|nanakaw|nagnanakaw)\w* (?:\w+ ){0,2}?"
        r"(?:acc|login|pass|item|skin|invent|акк|ака|парол|скин"
        r"|cuenta|conta|kont|compte)\w*",
        "[是系].{0,3}(?:骗|騙|钓鱼|釣魚|假|病毒)|盗号|盜號",
    ),
    "cautions": (
        rf"{_SCAM}|beware|careful|watch out|heads up|psa|suspicious|sketchy|sus"
        r"|(?:report|ban|delete) (?:this|him|her|them|pls|please)|(?:pls|please) (?:report|ban)"
        rf"|(?:posting|posted|spamming|spammed|sending) (?:this )?{LINK}|забань\w*|спам[ия]т"
        r"|(?:got|get|gets|was|been|is) (?:hacked|compromised)"
        # A victim's own account of it.
        r"|(?:lost|took) (?:all )?(?:of )?(?:my|his|her|their) (?:\w+ )?(?:acc\w*|items|inventory"
        r"|skins|arcanas?)|going around|what (?:do|should) i do|for (?:blocking|banning)"
        r"|(?:кинули|скинули|прислали)|потеря\w* (?:акк|инвент)\w*"
        rf"|is (?:this|it|that|{LINK}) (?:\w+ )?(?:legit|real|safe)"
        rf"|(?:what|wtf)(?: is|'?s) (?:(?:this|that) (?:link|site)|{LINK})"
        r"|(?:some(?:one|body)|guy|bot|he|she|they) (?:just )?"
        r"(?:sent|dmed|dm'd) (?:me )?(?:this|that)"
        rf"|осторожн\w*|обережн\w*|взлома\w*|злама\w*|(?:что|що) (?:за|это|це|такое|таке)"
        rf"|cuidado|ojo|hacke(?:ad|ar|o)\w*|que (?:es|e) {LINK}|es (?:seguro|real)|e confiavel"
        rf"|vorsicht|gehackt|was ist {LINK}|mefiez|faites (?:gaffe|attention)|pirate|c'est quoi"
        r"|ingat|na ?hack\w*|legit ba",
        "小心|当心|骗|騙|钓鱼|釣魚|被盗|被盜",
    ),
    # "Not a scam" warns of nothing.
    "denies": (
        rf"(?:not|no|isn'?t|не|без|sin|nao|sem|kein\w*|pas|hindi|walang) "
        rf"(?:(?:an?|es|e|un[ae]?|uma?) )*{_SCAM}",
        "不是(?:骗|騙|钓鱼|假)",
    ),
    "urges": (
        r"verify|appeal|claim|redeem|confirm|secure|unlock|restore|recover|register|vote|grab"
        r"|log ?in|sign ?in|click|visit|go to|(?:change|reset|update) (?:your )?password"
        r"|check (?:if|whether)|(?:see|cancel|dispute) (?:the|your) (?:report|ban)"
        r"|(?:get|take) (?:your\w*|it|free)"
        r"|забер(?:и|ите|іть)|забирай(?:те)?|получи(?:те)?|отримай(?:те)?|подтверди(?:те)?"
        r"|підтверд(?:и|іть)|войди(?:те)?|увійд(?:и|іть)|перейд(?:и|ите|іть)|переходи(?:те)?|жми(?:те)?"
        r"|смени(?:те)? пароль|reclam[ae]|verifi(?:ca|que)|apela|inicia sesion|haz clic\w*|resgate"
        r"|clique|acesse|bestatige\w*|verifiziere\w*|hol dir|klicke? hier|verifiez|reclamez"
        r"|recuperez|connectez|cliquez|kunin",
        "领取|領取|验证|驗證|点击|點擊|申诉",
    ),
    # What recommends the link without a command.
    "vouches": (
        r"(?:real|official|legit|genuine|safe|correct|настоящ\w*|официальн\w*|справжн\w*|oficial"
        rf"|verdader[oa]|echte\w*|vrai\w*) (?:\w+ )?(?:(?:is|one|at|here|es|e|ist|est|тут) )+{LINK}"
        r"|(?:got|won|received|claimed) (?:\w+ )?(?:free|[$€£]|\d+) (?:\S+ ){0,4}?"
        rf"(?:from|at|on) (?:here )?{LINK}"
        rf"|(?:official|real|genuine|настоящ\w*|официальн\w*) (?:giveaway|drop|link|site|раздача)"
        rf" (?:\w+ ){{0,2}}{LINK}"
        rf"|(?:actually|really|реально) (?:works|worked|got|дали|дают|работает)"
        rf" (?:\w+ ){{0,2}}{LINK}"
        rf"|is (?:this|that) you {LINK}",
        "",
    ),
    "threatens": (
        r"your (?:\w+ )?(?:account|inventory) (?:will be|was|has been|is) (?:\w+ )?"
        r"(?:listed|banned|flagged|suspended|reported|locked|disabled|restricted)",
        "",
    ),
    # What follows is somebody else's words.
    "reports": (
        r"says?|said|saying|(?:asks?|asking|asked|tells?|telling|told|wants?|makes?|lets) "
        r"(?:your?|me|u|us)"
        r"|(?:sent|dmed|dm'd|got) (?:me )?(?:this|that)|(?:messages?|dms?|links?) like"
        r"|пиш[еу]т|прос[ия]т\w*|присла\w*|надісла\w*|dicen?|piden?|diz|pedem?|sagt|dit|demande|sabi",
        "说|让你|要你",
    ),
    # A command after one of these is none.
    "hedges": (
        r"don'?t|not|never|if|when|whoever|before|i|we|he|she|they|fake"
        r"|не|если|якщо|no|nao|si|se|nicht|wenn|ne|(?:hu)?wag|kung",
        "不要|别|別|勿|如果",
    ),
    "offers": (
        r"free|gifts?|giv(?:e|ing) ?aways?|nitro|airdrop|bonus|promo|prizes?|rewards?|win|won|earn"
        r"|cheap|sell\w*|buy|skins?|arcanas?|crypto|nudes?|leaks?|onlyfans|nsfw|porn|sex\w*|teens?"
        r"|claim\w*|redeem|verif\w*|wallet|mint|nfts?|tokens?|profits?|invest\w*|casino|girls?|hot|18"
        r"|бесплатн\w*|безкоштовн\w*|халяв\w*|р[ао]здач\w*|подар\w*|gratis|regalo|sorteo|ganhe"
        r"|kostenlos\w*|geschenk\w*|gratuit\w*|cadeau\w*|libre\w*",
        "[$€£]|免费|免費|赠送",
    ),
}


@cache
def phrase(name: str) -> re.Pattern[str]:
    spaced, unspaced = _PHRASES[name]
    return re.compile(visible(rf"\b(?:{spaced})\b" + f"|{unspaced}" * bool(unspaced)))
