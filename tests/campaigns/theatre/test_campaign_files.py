from pathlib import Path

import pytest

from campaigns import library, rules
from campaigns.errors import BadFile, Unreadable
from campaigns.theatre import LENGTHS, load_campaign, random_campaign
from campaigns.theatre.loading import build_campaign
from campaigns.theatre.routes import march_graph
from tests.warroom import file, force

SHIPPED = list(library.shipped("campaigns"))


def faults(data):
    with pytest.raises(BadFile) as refused:
        build_campaign(data, Path("mine.toml"))
    assert str(refused.value).startswith("mine.toml")
    return list(refused.value.faults)


def test_every_fault_is_named_with_its_key_and_remedy():
    data = file([force("Ash", "rifle", "rilfe")], [force("Elm")], turns=None)
    data["places"].append({"name": "Isle", "at": [9, 9]})
    assert faults(data) == [
        "sides[1].forces[1].units[2].type: Metsäsota '44 has no unit type 'rilfe'. "
        "Did you mean 'rifle'?",
        "places[7]: Isle cannot be reached. Add a road to it.",
        "turns: the war has no way to end. Set 'turns', or a side's 'goals'.",
    ]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"layers": {"fgo": False}}, "layers.fgo: there is no layer 'fgo'. Did you mean 'fog'?"),
        ({"numbers": {"worn_at": 0}}, "numbers.worn_at: should be 1 or more."),
        ({"fen": "canal"}, "roads[2].kind: there is no kind of road 'canal'."),
        ({"sides": ({"goals": ["Elmm"]}, {})}, "sides[1].goals: there is no place 'Elmm'."),
        ({"sides": ({"goals": ["Ash"]}, {})}, "sides[1].goals: it holds them all from the start."),
        ({"sides": ({}, {"goals": ["Fen"]}), "fen": "bog"}, "sides[2].goals: its supply can never"),
        ({"events": [{"name": "Snow", "side": "n"}]}, "events[1].side: there is no side 'n'."),
        ({"rules": "chess"}, "rules: There is no rule set 'chess'."),
        ({"turn": 3}, "turn: unknown key. Did you mean 'turns'?"),
        ({"east": [force("Ash")]}, "sides[2].forces[1].at: the enemy starts there too."),
        ({"east": [force("Elm", "battery")]}, "sides[2].forces[1].units: nobody can stand"),
    ],
)
def test_faults(change, fault):
    assert faults(file(**{"west": [force("Ash")], "east": [force("Elm")]} | change))[0].startswith(
        fault
    )


def test_each_rule_set_ships_a_campaign():
    assert sorted({load_campaign(name).rules.id for name in SHIPPED}) == rules.published()


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_campaign_has_ten_places_and_two_ways_to_the_enemy(name):
    import networkx as nx

    campaign = load_campaign(name)
    assert len(campaign.places) >= 10
    for side, faction in enumerate(campaign.sides):
        graph, start = march_graph(campaign, side, heavy=False), faction.formations[0].place
        goals = [goal for goal in faction.goals if goal != start]
        assert max(len(list(nx.edge_disjoint_paths(graph, start, goal))) for goal in goals) >= 2
        names = [unit.name for unit in campaign.units.values() if unit.side == side]
        assert len(set(names)) == len(names)
    machines = campaign.arms["vehicles"] + campaign.arms["guns"]
    assert set(machines + campaign.arms["aircraft"]) <= set(campaign.rules.types)
    if campaign.arms["men"]:
        assert not any(
            u.name[-1].isdigit() for u in campaign.units.values() if u.type not in machines
        )


@pytest.mark.parametrize("book", list(map(rules.get, rules.ids())), ids=rules.ids())
def test_a_generated_campaign_is_even_and_repeats(book):
    campaigns = [random_campaign(book, seed, length) for seed, length in enumerate(LENGTHS)]
    assert campaigns[1] == random_campaign(book, 1) != random_campaign(book, 2)
    assert 10 <= len(campaigns[0].places) < len(campaigns[1].places) < len(campaigns[2].places)
    for campaign in campaigns:
        armies = ([u.type for u in campaign.units.values() if u.side == side] for side in (0, 1))
        values = (sum(p.value for p in campaign.places.values() if p.holder == s) for s in (0, 1))
        assert next(armies) == next(armies)
        assert next(values) == next(values)


def test_an_unknown_length_is_refused():
    with pytest.raises(Unreadable, match="Did you mean 'long'"):
        random_campaign(rules.get("metsasota"), 0, "lnog")


def test_the_manuals_example_loads(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/campaigns.md").read_text("utf-8")
    path = tmp_path / "ferry.toml"
    path.write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    campaign = load_campaign(str(path))
    assert (campaign.plays("fog"), campaign.number("back_on")) == (False, 5)
    assert all(f"`{layer}`" in manual for layer in campaign.tables["layers"])
