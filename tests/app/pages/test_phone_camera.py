"""A phone as the camera, and what phones are told when they are not wanted."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from nertz_vision.media import Frame
from nertzcam.live.capture.backlog import Backlog

pytestmark = pytest.mark.slow

# A small camera that the test can turn on its side.
CANVAS_CAMERA = """
window.scene = Object.assign(document.createElement("canvas"), { width: 180, height: 320 });
setInterval(() => scene.getContext("2d").fillRect(0, 0, 400, 400), 50);
navigator.mediaDevices.getUserMedia = async () => scene.captureStream();
"""
# What WebKit on an iPhone answers.
AS_SAFARI = """
const supports = MediaRecorder.isTypeSupported;
MediaRecorder.isTypeSupported = (type) => !type.includes("h264") && supports(type);
const Recorder = MediaRecorder;
window.MediaRecorder = class extends Recorder {
  constructor(stream, options) { super(stream, options); window.recordedAs = options.mimeType; }
};
"""
# A recorder that accepts these formats, and then fails as Chrome's does when its encoder cannot start.
FAILING = """
const Recorder = MediaRecorder;
window.MediaRecorder = class extends Recorder {
  constructor(stream, options) { super(stream, options); window.recordedAs = options.mimeType; }
  static isTypeSupported() { return true; }
  start(...given) {
    if (!/%s/.test(recordedAs)) return super.start(...given);
    setTimeout(() => ["error", "stop"].map((kind) => this.dispatchEvent(new Event(kind))));
  }
};
"""
# A microphone that is muted, and so gives no samples. Chromium's recorder waits for them too.
MUTED = """
const microphone = Object.defineProperty(new MediaStreamTrackGenerator({ kind: "audio" }), "muted", { value: true });
navigator.mediaDevices.getUserMedia = async () => new MediaStream([...scene.captureStream().getTracks(), microphone]);
"""


@pytest.fixture
def start_phone(server, host, open_page):
    def start(*scripts, until="The picture is too dark"):
        host.put("camera", json={"kind": "phone"})
        phone = open_page(server.sharing.invitation("camera").url, phone=True)
        for script in (CANVAS_CAMERA, *scripts):
            phone.evaluate(f"() => {{ {script} }}")
        phone.get_by_role("button", name="Start the camera").click()
        expect(phone.get_by_text(until)).to_be_visible()
        return phone

    return start


def test_a_phone_becomes_the_camera(server, open_page, eventually):
    page = open_page(server.url)
    page.get_by_role("button", name=re.compile("A phone")).click()
    expect(page.get_by_text("The phone warns that the connection is not private")).to_be_visible()
    phone = open_page(page.locator(".invitation code").inner_text(), phone=True)
    phone.get_by_role("button", name="Start the camera").click()
    expect(phone.get_by_text("Sending to the laptop")).to_be_visible()
    expect(page.get_by_text("A phone: 1920 \N{MULTIPLICATION SIGN} 1080")).to_be_visible()
    capture = server.night.pipeline.capture
    eventually(lambda: capture.has_sound)
    assert capture.latest.small(16).mean((0, 1)).argmax() == 1  # Chromium's fake camera shows a green screen.

    # A reloaded page starts a new take, and the clock runs on.
    phone.reload()
    before = capture.now()
    phone.get_by_role("button", name="Start the camera").click()
    eventually(lambda: capture.latest.t > before + 1.5)


def test_what_is_filmed_with_no_wifi_arrives_afterwards(server, start_phone, eventually, monkeypatch):
    times, put = [], Backlog.put
    monkeypatch.setattr(
        Backlog, "put", lambda *given: (isinstance(given[1], Frame) and times.append(given[1].t), put(*given))
    )
    phone = start_phone()
    phone.context.set_offline(True)
    expect(phone.get_by_text(re.compile(r"^([7-9]|\d\d) s of video is kept here"))).to_be_visible()
    lost_at = times[-1]
    phone.context.set_offline(False)
    expect(phone.get_by_text("Sending to the laptop")).to_be_visible()
    eventually(lambda: times[-1] > lost_at + 8)
    assert max(later - earlier for earlier, later in pairwise(times)) < 4


def test_safari_records_mp4_and_is_followed_when_it_is_turned(server, start_phone, eventually):
    phone, capture = start_phone(AS_SAFARI), server.night.pipeline.capture
    assert (phone.evaluate("recordedAs"), capture.latest.size) == ("video/mp4;codecs=avc1", (180, 320))
    phone.evaluate("Object.assign(scene, { width: 320, height: 180 }).id")
    eventually(lambda: capture.latest.size == (320, 180))


def test_a_recorder_that_fails_once_started_gives_way_to_the_next_format_and_the_last_says_so(start_phone):
    assert start_phone(FAILING % "h264|avc1").evaluate("recordedAs") == "video/webm;codecs=vp8"
    start_phone(FAILING % "video", until="This browser cannot record video")


def test_a_muted_microphone_does_not_stop_the_video(start_phone):
    assert start_phone(AS_SAFARI, MUTED).evaluate("recordedAs") == "video/mp4;codecs=avc1"


def test_a_phone_joins_and_ends_a_hand_at_an_address_that_is_not_a_secure_context(
    server, open_page, demo_camera, control
):
    """Browsers treat loopback as secure, unlike the laptop's address on the Wi-Fi."""
    demo_camera(server.night).play(11)
    server.sharing.open("guest")
    access = server.sharing._listeners["guest"].access
    access.hosts |= {host.replace("127.0.0.1", "laptop.test") for host in access.hosts}
    phone = open_page(server.sharing.invitation("guest").url.replace("127.0.0.1", "laptop.test"), phone=True)
    assert phone.evaluate("isSecureContext") is False
    control(phone, "End hand").click()
    expect(phone.get_by_text("Keep your Nertz piles aside").first).to_be_visible()


def test_a_second_phone_takes_over_and_each_is_told_why_it_stopped(host, start_phone):
    first, second = start_phone(), start_phone()
    expect(first.get_by_text("Another phone is the camera now.")).to_be_visible()
    expect(second.get_by_text("Sending to the laptop")).to_be_visible()
    host.delete("camera")
    expect(second.get_by_text("The host has")).to_be_visible()
    expect(second.get_by_role("button", name="Start the camera")).to_be_visible()


def test_a_guest_is_told_to_scan_the_code_and_that_sharing_was_turned_off(server, open_page, monkeypatch):
    server.sharing.open("guest")
    url = server.sharing.invitation("guest").url
    phone = open_page(url.partition("join")[0], phone=True)
    expect(phone.get_by_role("heading")).to_have_text("Scan the code on the host's screen to join.")
    expect(phone.get_by_role("main")).to_have_css("display", "flex")
    phone.goto(url)
    told = phone.get_by_text("The host has turned sharing off")
    expect(phone.get_by_role("link", name="History")).to_be_visible()
    with monkeypatch.context() as patch:  # The port stays open for as long as this machine needs.
        patch.setattr("nertzcam.server.sharing.sleep", lambda _: expect(told).to_be_visible())
        server.sharing.revoke("guest")
    for _ in range(2):
        phone.wait_for_event("requestfailed")
    expect(told).to_be_visible()
