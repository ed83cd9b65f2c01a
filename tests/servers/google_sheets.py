"""Google Sheets' export of a sheet, which arrives by a redirect."""

import csv
import io

from aiohttp import web

from tests.servers.base import Server, html_page


class GoogleSheetsServer(Server):
    def __init__(self):
        super().__init__()
        # Rows by key and tab. A private sheet answers with a status, or a redirect to an address.
        self.tabs, self.private = {}, {}

    def routes(self):
        return [
            web.get("/spreadsheets/d/{key}/export", self._export),
            web.get("/content/{key}/{tab}", self._content),
        ]

    async def _export(self, request):
        key, tab = request.match_info["key"], request.query.get("gid", "0")
        if isinstance(refusal := self.private.get(key), str):
            raise web.HTTPFound(refusal)
        if refusal:
            return html_page(refusal, "Sign in")
        if (key, tab) not in self.tabs:
            return html_page(404, "Sorry, the file you have requested does not exist")
        raise web.HTTPTemporaryRedirect(f"/content/{key}/{tab}")

    async def _content(self, request):
        text = io.StringIO()
        csv.writer(text).writerows(self.tabs[request.match_info["key"], request.match_info["tab"]])
        return web.Response(text=text.getvalue(), content_type="text/csv")
