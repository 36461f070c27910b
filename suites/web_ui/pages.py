"""Where things are in the web UI of the presets generation. No selector lives anywhere else."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Locator, Page, Request, Response

# Without a GPU, blurs and endless animations keep a core busy.
_PLAIN = "*, ::before, ::after { backdrop-filter: none !important; animation-iteration-count: 1 !important }"
# Alpine shows and hides elements a timer or a frame after their data has changed.
_PAINTED = """() => new Promise(done =>
    requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(done))))"""
# A toast goes away by itself, so the page must note it.
_WATCH_TOASTS = """() => {
    const earlier = new Set(document.querySelectorAll('.toast-message'));
    new MutationObserver(() => {
        const toasts = [...document.querySelectorAll('.toast-message')];
        window.nextToast ||= toasts.find(toast => !earlier.has(toast))?.textContent;
    }).observe(document.body, {childList: true, subtree: true});
}"""


def load(page: "Page", url: str) -> None:
    page.goto(url)
    page.add_style_tag(content=_PLAIN)


def shown(part: "Locator") -> str:
    """The text that the user can read there now."""
    part.page.evaluate(_PAINTED)
    return " ".join(" ".join(part.filter(visible=True).all_inner_texts()).split())


class PresetEditor:
    def __init__(self, page: "Page") -> None:
        self._page = page
        page.locator("#header-settings").click()
        page.get_by_role("button", name="Edit Presets").click()
        self._form = page.locator(".preset-model-section", has_text="Embedding Model")
        self._form.get_by_text("Advanced Settings").click()
        self.provider = self._field("Provider")
        self.name = self._field("Model name")
        self.api_base = self._field("API base URL")
        self.kwargs = self._field("Additional parameters")

    def _field(self, title: str) -> "Locator":
        field = self._form.locator(".field", has=self._page.get_by_text(title, exact=True))
        return field.locator("input, select, textarea")

    def texts(self) -> dict[str, str]:
        self._page.evaluate(_PAINTED)
        fields = {"name": self.name, "api_base": self.api_base, "kwargs": self.kwargs}
        return {name: field.input_value() for name, field in fields.items()}

    def save(self, name: str) -> tuple["Response", str]:
        """The answer to the request that carried the model's `name`, and the toast that followed."""

        def carries_model(response: "Response") -> bool:
            return name in (response.request.post_data or "")

        self._page.evaluate(_WATCH_TOASTS)
        with self._page.expect_response(carries_model) as answer:
            self._page.locator(".modal").last.get_by_role("button", name="Save", exact=True).click()
        return answer.value, str(self._page.wait_for_function("window.nextToast").json_value())


class Dashboard:
    def __init__(self, page: "Page") -> None:
        self._page = page
        self.progress = page.locator(".memory-dashboard .loading-state")
        self.error = page.locator(".memory-dashboard .error-state")

    def open(self) -> "Request":
        """Returns the request for the list of memories."""

        def lists_memories(request: "Request") -> bool:
            body = request.post_data_json if request.url.endswith("memory_dashboard") else None
            return bool(body and body.get("action") == "search")

        self._page.locator("#header-more").click()
        with self._page.expect_request(lists_memories) as sent:
            self._page.locator("#memory-dash-dropdown").click()
        return sent.value

    def wait_until_loaded(self) -> None:
        self._page.evaluate(_PAINTED)
        self.progress.wait_for(state="hidden")


class Chat:
    def __init__(self, page: "Page") -> None:
        self._page = page
        self.progress = page.locator("#chat-input-progress-placeholder")
        self.error = page.locator("#chat-history .message-error")

    def start(self, text: str) -> str:
        """Send the first message of a new chat, and return the chat's id."""
        self._page.locator("#header-dashboard").click()
        self._page.locator("#chat-input").fill(text)
        with self._page.expect_response("**/message_async") as answer:
            self._page.locator("#send-button").click()
        return str(answer.value.json()["context"])

    def wait_for(self, answer: str) -> None:
        """Until the agent has given that answer, or has failed."""
        ending = self._page.locator("#chat-history").get_by_text(answer).or_(self.error)
        ending.filter(visible=True).first.wait_for()
