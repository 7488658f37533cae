import pytest
from prompt_toolkit.document import Document

from campaigns.files.scenarios import load_scenario
from solo.terminal.completion import Orders
from tests.evening import start


@pytest.mark.parametrize(
    "typed, completed",
    [
        ("mo", "move"),
        ("move r1 to asp", "move r1 to Aspen Wood"),
        ("done; move hq1 to utrio f", "done; move hq1 to Utrio Farm"),
    ],
)
def test_tab_completes_orders_and_names_with_spaces(tmp_path, typed, completed):
    session = start(tmp_path, load_scenario("utrio"))
    session.answer("done", patient=False)
    (found,) = Orders(session.game, session.prompt()).get_completions(Document(typed), None)
    assert typed[: found.start_position] + found.text == completed
