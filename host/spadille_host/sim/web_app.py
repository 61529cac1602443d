"""The web page that shows the simulated device. It is served on the loopback interface only."""

import base64
import io
import zlib
from contextlib import suppress
from typing import NotRequired, TypedDict

from flask import Flask, Response, abort, request

from spadille_host.sim.board_model import PowerLost
from spadille_host.sim.screen_text import format_screen_text, get_key_labels
from spadille_host.sim.simulator import KEY_IDS, Simulator
from spadille_host.web_security import restrict_to_same_origin


class DeviceState(TypedDict):
    """The JSON that static/device.js polls. The optional keys are sent only after a change."""

    id: str
    powered: bool
    refresh: str | None  # the kind of refresh in progress
    picture: NotRequired[str]  # a data URL
    text: NotRequired[str]
    labels: NotRequired[list[str]]


def create_app(simulator: Simulator) -> Flask:
    app = Flask(__name__)
    restrict_to_same_origin(app)

    @app.get("/")
    def get_page() -> Response:
        return app.send_static_file("device.html")

    @app.get("/state")
    def get_state() -> DeviceState:
        with simulator.hold_settled():
            return _read_device_state(simulator, request.args.get("seen"))

    @app.post("/press/<key_name>")
    def press_key(key_name: str) -> tuple[str, int]:
        if f"#{key_name}" not in KEY_IDS:
            abort(404)
        simulator.tap(f"#{key_name}")
        return "", 204

    @app.post("/power/<any(on, off):position>")
    def set_power_switch(position: str) -> tuple[str, int]:
        if position == "on":
            simulator.power_on()
        else:
            simulator.power_cut()
        return "", 204

    return app


def _read_device_state(simulator: Simulator, previous_state_id: str | None) -> DeviceState:
    panel = simulator.panel
    refresh_kind = panel.refreshes[-1].kind if panel.pending_picture else None
    state_id = f"{zlib.crc32(panel.picture)}-{len(panel.refreshes)}-{refresh_kind}"
    state = DeviceState(id=state_id, powered=simulator.powered, refresh=refresh_kind)
    if state_id == previous_state_id:
        return state
    png_file = io.BytesIO()
    panel.to_image().save(png_file, "PNG")
    state["picture"] = "data:image/png;base64," + base64.b64encode(png_file.getvalue()).decode()
    if not refresh_kind:
        with suppress(PowerLost, RuntimeError):  # switched off, or stopped by a USB command
            view = simulator.view()
            state["text"] = format_screen_text(view)
            state["labels"] = get_key_labels(view)
    return state
