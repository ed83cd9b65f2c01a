import bz2
import json
import lzma
import random
import tracemalloc

import pytest
from msgspec.structs import replace

from modbot.files import joining
from modbot.files.reader import read_accounts, read_records
from modbot.files.stream import zstd
from tests.files.samples import NOON

THEN = int(NOON.timestamp())


def comment(n, author="Pat", **more):
    return {
        "id": f"c{n}",
        "author": author,
        "author_fullname": "t2_a",
        "body": f"Row {n}",
        "subreddit": "gardening",
        "created_utc": THEN + n,
        "link_id": "t3_p",
        "parent_id": "t1_z",
        "score": -1,
        "edited": False,
    } | more


def long_window(data):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


@pytest.mark.parametrize("pack", [bytes, long_window, bz2.compress, lzma.compress])
def test_dumps_are_joined_by_author(write, scan, pack):
    rows = [
        comment(0, created_utc=str(THEN), body="Cut \ud83d"),
        comment(1, "Sam"),
        comment(2, "[deleted]"),
        comment(3, "pat", edited=THEN + 60.0),
    ]
    path = write("RC_2024-03", rows)
    path.write_bytes(pack(path.read_bytes()))
    pat, sam = scan(path)
    assert (pat.platform, pat.id, pat.handle, sam.id) == ("reddit", "pat", "Pat", "sam")
    new, old = pat.posts
    assert (new.id, new.score, new.is_reply, new.edited_at.timestamp()) == (
        "t1_c3",
        -1,
        True,
        THEN + 60,
    )
    assert (old.text, old.created_at, old.edited_at) == ("Cut", NOON, None)


def test_comments_and_submissions_join_across_files_and_envelopes(write, scan):
    story = {"id": "p", "author": "Pat", "title": "Leeks", "selftext": "", "created_utc": THEN}
    story |= {"url": "https://seeds.example/", "subreddit": "gardening", "media": {"user": 1}}
    (pat,) = scan(write("RS.json", [{"data": [story]}]), write("RC.json", [{"data": [comment(1)]}]))
    assert [(post.id, post.text, post.urls) for post in pat.posts] == [
        ("t1_c1", "Row 1", None),
        ("t3_p", "Leeks", ["https://seeds.example/"]),
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"": 0, "author": "Pat", "body": "Hi", "created_utc": f"{THEN}.0"},
        {"Author": "u/Pat", "Comment": "Hi", "Score": 2, "Date": "2024-03-25 12:00"},
        {"author": "Redditor(name='Pat')", "title": "Hi", "body": "", "created": THEN},
        {"username": "Pat", "text": "Hi", "subreddit": "gardening", "timestamp": THEN},
    ],
)
def test_praw_exports(write, scan, row):
    deleted = {name: "None" if "Pat" in str(value) else value for name, value in row.items()}
    (pat,) = scan(write("export.csv", [row, deleted, row]))
    assert (pat.platform, pat.handle) == ("reddit", "Pat")
    assert [(post.text, post.created_at) for post in pat.posts] == [("Hi", NOON)] * 2


def test_a_comment_is_its_own_authors_and_not_the_threads(write, scan):
    thread = {"post_id": "p", "title": "Leeks", "author": "Sam", "selftext": "How?"}
    rows = [
        thread | {"comment_author": by, "comment_body": by * n}
        for n in (1, 2)
        for by in ("Pat", "")
    ]
    (pat,) = scan(write("thread.csv", rows))
    assert (pat.id, [post.text for post in pat.posts]) == ("pat", ["Pat", "PatPat"])


def test_lists_of_users(write, scan):
    users = [{"name": n, "created_utc": 1.5e9, "link_karma": 3, "comment_karma": -4} for n in "AB"]
    listing = {"kind": "Listing", "data": {"children": [{"kind": "t2", "data": u} for u in users]}}
    for reply in (listing, {f"t2_{u['name']}": u for u in users}):
        a, b, note = scan(write("users.json", [reply]))
        assert (a.platform, a.handle, b.id, b.profile.comment_karma) == ("reddit", "A", "b", -4)
        assert "link_karma" in note and "Looked for: for posts" in note


@pytest.mark.parametrize("seed", range(3))
def test_each_author_comes_once_in_order_with_their_newest_posts(write, scan, monkeypatch, seed):
    chance = random.Random(seed)
    rows = [comment(n, f"u{int(chance.paretovariate(0.7))}") for n in range(600)]
    path = write("RC.ndjson", rows := chance.choices(rows, k=900))
    monkeypatch.setattr(joining, "MOST_POSTS", 20)
    found = scan(path)
    assert [a.id for a in found] == [*dict.fromkeys(row["author"] for row in rows)]
    for account in found:
        times = {row["created_utc"] for row in rows if row["author"] == account.id}
        newest = sorted(map(float, times), reverse=True)[:20]
        assert [post.created_at.timestamp() for post in account.posts] == newest
    assert max(len(a.posts) for a in found) == 20


def test_memory_does_not_grow_with_the_dump(tmp_path, monkeypatch):
    monkeypatch.setattr("modbot.files.reader.BATCH_POSTS", 500)
    monkeypatch.setattr("modbot.files.stream.BLOCK_BYTES", 1 << 14)
    monkeypatch.setattr("modbot.files.documents._HEAD_BYTES", 1 << 14)
    peaks = []
    for count in (2000, 2000, 6000):
        lines = (json.dumps(comment(n, f"u{n % (count // 10)}")) for n in range(count))
        (tmp_path / "RC").write_text("\n".join(lines))
        tracemalloc.start()
        assert sum(map(len, read_records([tmp_path / "RC"]))) == count // 10
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]


@pytest.mark.parametrize("name", ["subreddit_comments", "user_overview", "user_submitted"])
def test_recorded_posts_read_the_same_from_a_dump_and_a_sheet(real_data, write, scan, name):
    def gist(accounts):
        return [(a.id, [replace(p, text=p.text.strip()) for p in a.posts]) for a in accounts]

    path = real_data / "replies" / "reddit" / f"{name}.json"
    things = [child["data"] for child in json.loads(path.read_text())["body"]["data"]["children"]]
    names = {name: None for thing in things for name in thing}
    assert gist(scan(write("dump.ndjson", things))) == gist(scan(path))
    assert gist(scan(write("dump.csv", [names | thing for thing in things]))) == gist(scan(path))


@pytest.mark.parametrize("name", ["export.csv", "RC.ndjson"])
def test_a_file_of_deleted_authors_says_so(write, scan, name):
    (said,) = scan(write(name, [comment(n, by) for n, by in enumerate(["[deleted]", ""])]))
    assert "author is deleted or blank in its 2 posts" in said and "Looked for" not in said


@pytest.mark.parametrize(
    ("fields", "link"),
    [
        ({}, None),
        ({"url": "https://elsewhere.example/comments/abc"}, None),
        ({"link_id": "t3_abc"}, "/comments/abc/_/c1/"),
        ({"url": "https://old.reddit.com/r/cup/comments/abc/t/c1/"}, "/r/cup/comments/abc/t/c1/"),
        ({"url": "https://www.reddit.com/r/cup/comments/abc/t/"}, "/r/cup/comments/abc/_/c1/"),
        ({"title": "T", "url": "/r/cup/comments/abc/t/c1/"}, "/r/cup/comments/abc/t/c1/"),
    ],
)
def test_a_saved_comment_never_takes_a_submissions_link(tmp_path, fields, link):
    comment = {"id": "c1", "author": "ann", "body": "Hi", "subreddit": "cup", "created_utc": 1.7e9}
    (path := tmp_path / "comments.jsonl").write_text(json.dumps(comment | fields))
    ((post,),) = (account.posts for account in read_accounts([path]))
    assert (post.id, post.permalink) == ("t1_c1", link and f"https://www.reddit.com{link}")
