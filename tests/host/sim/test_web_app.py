"""The origin and host checks of the simulator's page."""

import pytest

from spadille_host.sim import web_app
from support.stub_device import build_stub_files, read_digits

OWN_ORIGIN = "http://127.0.0.1:8123"


@pytest.fixture
def stub_device(start_device):
    return start_device(build_stub_files())


@pytest.mark.parametrize(
    ("host", "origin", "expected_status"),
    [
        (OWN_ORIGIN, OWN_ORIGIN, 204),
        ("http://localhost:8123", "http://localhost:8123", 204),
        (OWN_ORIGIN, "http://127.0.0.1:9000", 403),
        (OWN_ORIGIN, "https://other.example", 403),
        (OWN_ORIGIN, "null", 403),
        (OWN_ORIGIN, None, 403),
        ("http://other.example:8123", "http://other.example:8123", 400),
    ],
)
def test_press_is_accepted_only_from_own_origin(stub_device, host, origin, expected_status):
    client = web_app.create_app(stub_device).test_client()
    headers = {"Origin": origin} if origin else {}
    assert client.post("/press/1", base_url=host, headers=headers).status_code == expected_status
    assert read_digits(stub_device) == ("1" if expected_status == 204 else "")


def test_state_cannot_be_read_or_framed_by_another_origin(stub_device):
    client = web_app.create_app(stub_device).test_client()
    assert client.get("/state", base_url="http://other.example").status_code == 400
    assert client.get("/press/1", base_url=OWN_ORIGIN).status_code == 405
    response = client.get("/state", base_url=OWN_ORIGIN)
    assert response.json["labels"][0] == "One"
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in response.headers
