"""What a visitor does, by what they see."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)
# Widgets replace their skeletons in any order, so until then "the first" may be another one.
AT_REST = """!!document.querySelector(
  "[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]")
  && !document.querySelector(".st-key-still-reading, [data-testid=stSkeleton]")"""
AFTER_PAINT = f"""new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done({AT_REST}))))"""
NODE_ON_SCREEN = """(root, target) => {
  const id = root.targets.findIndex((own) => own.join() === target.join());
  return root.network.canvasToDOM(root.network.getPosition(id));
}"""


class Visitor:
    def __init__(self, browser, address, path="", width=1366, height=768, **options):
        page = browser.new_context(
            viewport={"width": width, "height": height}, **options
        ).new_page()
        page.set_default_timeout(PATIENCE_MS)
        self.page, self.elsewhere, self.errors = page, [], []
        self.socket, self.stage, self.runs_asked = None, "asked", 0
        page.on("websocket", self._follow)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.route(lambda url: not url.startswith((address, "file:")), self._refuse)
        page.goto(f"{address}/{path}")

    def _refuse(self, route):
        self.elsewhere.append(route.request.url)
        route.abort()

    def _follow(self, socket):
        self.socket, self.stage = socket, "done"  # a page that reconnects may ask for nothing
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.stage, self.runs_asked = "asked", self.runs_asked + 1

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self.stage = "running"
        elif self.stage == "running" and message.HasField("script_finished"):
            is_early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.stage = "asked" if is_early else "done"

    def settle(self):
        """Returns when the server has answered all that the page asked, and has read the thread."""
        while True:
            self.page.wait_for_function(AT_REST)
            if self.page.evaluate(AFTER_PAINT) and self.stage == "done":
                return
            while self.stage != "done":
                self.socket.wait_for_event("framereceived")

    @contextmanager
    def answered(self):
        """For an action that the page sends later, such as an upload."""
        self.settle()
        before = self.runs_asked
        yield
        while self.runs_asked == before:
            self.socket.wait_for_event("framesent")
        self.settle()

    def control(self, name, role="button"):
        role = "radio" if role == "tab" else role  # see frame.tabs
        return self.page.get_by_role(role, name=name, exact=True).first

    def press(self, name, role="button"):
        self.control(name, role).click()
        self.settle()

    def unfold(self, title):
        self.page.locator("summary").filter(has_text=title).first.click()
        self.settle()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=re.compile(title)).first.click()
        self.settle()

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def type_and_pause(self, label, text):
        """Without leaving the field."""
        with self.answered():
            self.field(label).fill(text)

    def type(self, label, text):
        field = self.field(label)
        field.fill(text)
        field.blur()
        self.settle()

    def send(self, name, content, uploader=0):
        file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
        self.page.locator("input[type=file]").nth(uploader).set_input_files(file)

    def upload(self, name, content, uploader=0):
        with self.answered():
            self.send(name, content, uploader)

    def upload_all(self, contents):
        files = [
            {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
            for name, content in contents.items()
        ]
        with self.answered():
            self.page.locator("input[type=file]").first.set_input_files(files)

    def expect_source(self, text, timeout=None):
        expect(self.selected_post).to_have_text(text, timeout=timeout)

    def probabilities(self):
        """As the first chart's axis gives them."""
        chart = self.page.get_by_test_id("stVegaLiteChart").first
        expect(chart).to_contain_text("false")
        return dict(re.findall(r"([a-z-]+) +(\d+%)", chart.text_content()))

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        return started.value.path().read_text("utf-8-sig")

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def picture(self, number=0):
        own = self.page.locator(".picture:visible").nth(number)
        expect(own.locator("canvas")).to_be_visible()
        return own

    def click_node(self, kind, key, picture=0):
        own = self.picture(picture)
        own.scroll_into_view_if_needed()
        own.locator("canvas").click(position=own.evaluate(NODE_ON_SCREEN, [kind, key]))

    def expect_selected(self, picture, *targets):
        self.page.wait_for_function(
            "([root, all]) => root.selected.map((id) => root.targets[id]).join() === all.join()",
            arg=[self.picture(picture).element_handle(), list(targets)],
        )

    def click_row(self, row):
        """Tables are drawn on a canvas, with rows of 35 pixels."""
        table = self.page.get_by_test_id("stDataFrame").locator("visible=true").first
        table.scroll_into_view_if_needed()
        self.settle()
        table.hover(position=(position := {"x": 150, "y": 35 * row + 52}))
        table.click(position=position, delay=50)
        self.settle()

    @property
    def headline(self):
        return self.page.locator(".rc-headline").first

    @property
    def selected_post(self):
        return self.page.locator(".row.selected > .text, .st-key-selected-post .rc-text").first
