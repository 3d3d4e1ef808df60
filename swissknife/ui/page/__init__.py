"""The web page's routes. The page itself is in static/, and asks /state for all that it shows."""

import json
import re
import secrets
from pathlib import Path
from urllib.parse import quote

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from swissknife.errors import SwissknifeError, UsageError
from swissknife.ui import views
from swissknife.ui.page.visit import ADVICE, Form, Visit
from swissknife.ui.story import reworded

_STATIC = Path(__file__).parent / "static"
_COOKIE = "swissknife-browser"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_ID = re.compile(r"[0-9a-f]{16}")


def web_page(out: Path) -> Starlette:
    routes = [
        Route("/", _home),
        Route("/state", _state),
        Route("/files/{tray}/{name}", _change_file, methods=["PUT", "DELETE"]),
        Route("/start", _start, methods=["POST"]),
        Route("/answer", _answer, methods=["POST"]),
        Route("/stop", _stop, methods=["POST"]),
        Route("/runs/{run}", _show),
        Route("/runs/{run}/{name}", _download),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    refusals = (SwissknifeError, OSError, ValidationError)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(refusals, _refuse))
    app.state.out, app.state.visits = out.resolve(), {}
    return app


def _home(request: Request) -> Response:
    page = FileResponse(
        _STATIC / "index.html", headers={"Cache-Control": "no-store", "X-Frame-Options": "DENY"}
    )
    page.set_cookie(_COOKIE, _browser(request) or secrets.token_hex(8), _COOKIE_SECONDS, httponly=True)
    return page


def _state(request: Request) -> Response:
    # Unlike JSONResponse, json.dumps can write the lone surrogate that a model's words may hold.
    return Response(json.dumps(_visit(request).state()), media_type="application/json")


# What changes a visit is async, and so runs on the server's one loop, a request at a time.
async def _change_file(request: Request) -> Response:
    visit, name, content = _visit(request), request.path_params["name"], await request.body()
    tray = visit.trays.get(request.path_params["tray"])
    if tray is None:
        return Response(status_code=404)
    visit.require_idle()
    if request.method == "PUT":
        tray.add(name, content)
    else:
        tray.remove(name)
    return JSONResponse({})


async def _start(request: Request) -> Response:
    _visit(request).begin(Form.model_validate_json(await request.body()))
    return JSONResponse({})


async def _answer(request: Request) -> Response:
    answer, work = await request.body(), _visit(request).work
    if work and work.asked:
        work.asked = ""  # or a second click would answer the next question
        work.answers.put(answer.decode(errors="replace"))
    return JSONResponse({})


async def _stop(request: Request) -> Response:
    if work := _visit(request).work:
        work.stop.set()
        work.answers.put("")
    return JSONResponse({})


def _show(request: Request) -> Response:
    run = _visit(request).saved(request.path_params["run"])
    shown = {
        "summary": views.summary_view(run, ADVICE),
        "report": views.report_view(run),
        "steps": views.trace_view(run),
    }
    return JSONResponse(shown | {"downloads": run.downloads(), "kind": run.job.workflow.name})


def _download(request: Request) -> Response:
    name, content = _visit(request).saved(request.path_params["run"]).download(request.path_params["name"])
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": reworded(str(error), ADVICE)}, 400)


def _browser(request: Request) -> str | None:
    id = request.cookies.get(_COOKIE, "")
    return id if _ID.fullmatch(id) else None


def _visit(request: Request) -> Visit:
    if not (id := _browser(request)):
        raise UsageError("This page needs a cookie to find your runs. Allow cookies, and reload it.")
    visits: dict[str, Visit] = request.app.state.visits
    return visits.setdefault(id, Visit(request.app.state.out / f"visit-{id}"))
