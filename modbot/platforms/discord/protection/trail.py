"""Where each member has lately posted, in memory only, in case it turns out to be an incident."""

from collections import defaultdict, deque

from modbot.desk.core import Desk
from modbot.store.scams.incidents import TAIL, Posted

_MOST_POSTS = 50_000


class Trail:
    def __init__(self, desk: Desk) -> None:
        self._clock = desk.clock
        self._posts: dict[str, deque[Posted]] = defaultdict(deque)
        # The author of each post, in the order that they were noted.
        self._authors: deque[str] = deque()

    def note(self, author: str, post: Posted) -> None:
        self._posts[author].append(post)
        self._authors.append(author)
        while self._authors and (
            len(self._authors) > _MOST_POSTS
            or self._posts[self._authors[0]][0].at < self._clock() - TAIL
        ):
            oldest = self._authors.popleft()
            self._posts[oldest].popleft()
            if not self._posts[oldest]:
                del self._posts[oldest]

    def of(self, author: str) -> tuple[Posted, ...]:
        """A copy, since the database's thread reads it while messages arrive."""
        return tuple(self._posts.get(author, ()))
