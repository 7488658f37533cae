"""The viewer's file, the diary and stepping: what they tell, and what they keep secret."""

import json
import re
import shutil
import sqlite3
from xml.etree import ElementTree

import pytest

from campaigns import rules, theatre
from campaigns.engine import Event, worded
from campaigns.files.scenarios import random_scenario
from campaigns.theatre.chart import roster_of
from solo.debrief import balance, luck, mistakes
from solo.game.session import Session
from solo.history import map_turns
from solo.history.chronicle import Chronicle
from solo.history.phrases import Phrasebook, past
from solo.history.turning_points import Scene, scenes, turning_point
from tests.evening import refusal, run, say, sensible_line, start
from tests.solo.history.annals import ambush, by_form, markdown, short_war, unpacked, written
from tests.tabletop import scenario, unit


@pytest.fixture(scope="module")
def fought(tmp_path_factory):
    session = ambush(tmp_path_factory.mktemp("battle"))
    list(session.auto())
    return session


@pytest.fixture(scope="module")
def midwar(tmp_path_factory):
    session = short_war(tmp_path_factory.mktemp("war"))
    say(session, "auto")
    return session


@pytest.fixture(scope="module")
def afterwar(midwar, tmp_path_factory):
    copy = shutil.copy(midwar.journal.path, tmp_path_factory.mktemp("over") / "war.solo")
    return by_form(Session.open(copy))


def everything(session):
    """The history in all of its forms."""
    page, data = unpacked(session)
    typed = ["--step", "--battle", 1], [], ["--battle", 1]
    told = [
        run("replay", session.journal.path, *flags, typed="m\n\n" * 9).stdout for flags in typed
    ]
    return "\n".join(
        [page, json.dumps(data, ensure_ascii=False), *written(session).values(), *told]
    )


def lines(data, chapter, viewer):
    frames = data["chapters"][chapter]["reels"][viewer]["frames"]
    return [data["pool"][line][2] for frame in frames for line in frame[2]]


def test_an_unfinished_battle_reads_the_same_wherever_the_enemy_hides(tmp_path):
    games = [ambush(tmp_path / str(x), x) for x in (45, 75)]
    for session in games:
        say(session, "done")
        assert session.game.battle.world.units["n-s1"].hidden
    assert everything(games[0]) == everything(games[1])
    assert list(unpacked(games[0])[1]["chapters"][0]["reels"]) == ["0"]


def test_a_finished_battle_is_seen_whole_or_as_either_side_saw_it(fought):
    data = unpacked(fought)[1]
    reels = data["chapters"][0]["reels"]

    def at_start(viewer):
        return "".join(data["pool"][piece] for piece in reels[viewer]["frames"][0][3])

    assert ['data-unit="n-s1"' in at_start(v) for v in ("all", "0", "1")] == [True, False, True]
    shots = [e for entry in fought.journal.forward() for e in entry.events if e.kind == "shot"]
    for viewer in (0, 1):
        expected = [worded(shot.text, viewer) for shot in shots]
        assert expected and [t for t in lines(data, 0, str(viewer)) if t in expected] == expected
    whole = lines(data, 0, "all")
    expected = [worded(shot.text, None) for shot in shots]
    unlabelled = [re.sub(r" \([a-z]+\d\)", "", text) for text in whole]
    assert [text for text in unlabelled if text in expected] == expected
    assert "Rifle 2 (r2)" in " ".join(whole) and "(xr" not in " ".join(whole)


def test_the_enemys_map_is_secret_until_the_war_is_over(midwar, afterwar):
    events = [e for m in Chronicle(midwar).war for e in m.events]
    secrets = {e.text for e in events if e.seen_by == 1 and "\n" not in e.text}
    secrets -= {e.text for e in events if e.known_to(0)}
    during, after = everything(midwar), everything(afterwar)
    assert secrets
    assert [text for text in secrets if text in during] == []
    assert [text for text in secrets if text not in after] == []
    for force in midwar.game.war.world.army(1):
        drawn = f'data-force="{force.id}"'
        assert drawn not in during and drawn in after
    assert "Soviet, as reported" in during and "as reported<" not in after


def test_a_lone_reel_does_not_count_the_enemys_secret_orders(midwar):
    frames = unpacked(midwar)[1]["chapters"][0]["reels"]["0"]["frames"]
    assert [frame[0] for frame in frames] == list(range(len(frames)))


def test_what_was_undone_is_no_part_of_the_history(tmp_path):
    session = ambush(tmp_path)
    before = everything(session)
    say(session, "concede")
    assert "concedes" in everything(session)
    session.undo()
    assert everything(session) == before


def test_the_diary_tells_each_battle_and_ends_with_the_records_and_the_fallen(afterwar):
    files, war = written(afterwar), afterwar.game.war.world
    text = files.pop("diary.md")
    assert text.count("### Battle ") == text.count("- **Soviet.** ") == len(war.battles) > 1
    assert text.count(" turning point") == 1
    assert text.count("away from the program") == len(war.battles) - 1
    assert past(war.result.reason) in text
    records, _, roll = text.partition("## Service records")[2].partition(
        "## The roll of the fallen"
    )
    for row in roster_of(war):
        assert f"| {row.name}" in records and all(line in records for line in row.record)
    assert all(row.name in roll for row in roster_of(war) if "lost" in row.state)
    assert sorted(re.findall(r"\]\((.*?)\)", text)) == sorted(files)
    assert {"strength.svg", "map-start.svg", "battle-1-turning-point.svg"} <= set(files)
    assert all(ElementTree.fromstring(svg).get("viewBox") for svg in files.values())


def test_the_replay_diary_debrief_and_roster_agree_on_every_figure_of_a_war(afterwar, monkeypatch):
    war = afterwar
    # These three have no figure that the others give, and take seconds.
    monkeypatch.setattr(mistakes, "told", lambda log: [])
    monkeypatch.setattr(luck, "told", lambda log: [])
    monkeypatch.setattr(balance, "chances", lambda log: [0.5, 0.5])
    game, text, data = war.game, written(war)["diary.md"], unpacked(war)[1]
    story = " ".join(run("replay", war.journal.path).stdout.split())
    accounts = [part.partition("\n## ")[0] for part in text.split("### Battle ")[1:]]
    frames = data["chapters"][0]["reels"]["all"]["frames"]
    roster = {row.id: row for row in roster_of(game.war.world)}
    table = sqlite3.connect(war.journal.path).execute("SELECT battle, unit, after FROM loss")
    rows = {(number, key): after for number, key, after in table}
    assert len(accounts) == len(game.battles) > 1
    for record, told, battle in zip(game.battles, accounts, Chronicle(war).battles, strict=True):
        eve = next(data["pool"][frame[3]] for frame in frames if frame[4] == record.number)
        costs = next(
            line for line in told.split("\n") if re.search("fighting cost|no losses", line)
        )
        for side in (0, 1):
            name, own = game.side_name(side), [s for s in record.units if s.side == side]
            order = re.search(rf"\*\*{name}\.\*\* ((\d+) units, (\d+) points)(.*)", told)
            start_worth = sum(game.rules.worth(battle.before.war.unit(s.unit)) for s in own)
            assert (int(order[2]), int(order[3])) == (len(own), round(start_worth))
            on_the_map = re.findall(r"\((\d+ units?, \d+ points?)\)", order[4]) or [order[1]]
            assert all(size in eve for size in on_the_map)

            cost = re.search(rf"The (fighting cost the )?{name} side .*?\.(?= The |$)", costs)[0]
            assert f"{name}: {order[1]}. {cost}" in story
            end = [battle.end.units[s.unit] for s in own]
            spent = int(order[3]) - round(sum(map(game.rules.worth, end)))
            assert f" {spent} of its {order[3]} points" in cost if spent else "no losses" in cost
            for service, now in zip(own, end, strict=True):
                clause = next((c for c in cost.split("; ") if service.name in c), "")
                gone = bool(re.search("for good|prisoner|retreat", clause))
                assert gone == (rows[record.number, service.unit] == 0)
                assert bool(clause) == (gone or now.status == "lost")
                (line,) = (x for x in roster[service.unit].record if f"e {record.number}," in x)
                assert ("prisoner" in line) == ("prisoner" in clause) and line in text
                assert not gone or "lost" in roster[service.unit].state
            if record.number == 1:
                assert cost in say(war, "debrief 1")
        verdict = f"{game.side_name(record.winner)} victory" if record.winner is not None else ""
        assert verdict in data["chapters"][record.number]["verdict"]
        assert f"Battle {record.number}, {record.place}: {verdict}" in story
    turning = re.search(r"Where it turned\n +(.*)", say(war, "debrief 1"))[1]
    assert "turning point" in turning and turning in accounts[0]
    assert re.search(rf"turn {game.battles[0].turns}\b[^.]*: {past(game.battles[0].reason)}", text)


def test_the_account_names_the_commanders_the_date_the_plan_and_what_it_meant(afterwar):
    war = afterwar
    battle, text = Chronicle(war).battle(1), markdown(war, 1)["diary.md"]
    before, after, site = battle.before.war, battle.after.war, battle.before.site
    assert before.campaign.date(before.turn) in text and "1944" in text
    for force in (force for side in (0, 1) for force in before.at(site, side)[:1]):
        assert f"{force.name} under {force.leader.name}" in text
        if (place := after.forces[force.id].place) != site:
            assert f"{force.name} fell back to {after.place_name(place)}." in text
    effort = [plan for turn, plan in battle.plans if turn <= 1][-1].effort
    assert re.search(rf"(effort (was )?at|most of all on) {effort}\.", text)
    assert re.search("honours go to|Nobody did more|mention in dispatches", text)


def test_each_loss_is_put_down_to_the_unit_that_caused_it(tmp_path):
    duel = scenario("metsasota", [unit("hmg", 60, 30, name="Maxim")], [unit("truck", 60, 45)])
    session = start(tmp_path, duel, dice="all")
    while not session.game.result:
        prompt = session.prompt()
        shots = [option.say for option in prompt.options if option.say.startswith("fire")]
        say(session, "6" if prompt.kind == "dice" else [*shots, "done"][0])
    ((victim, (firer,), *_),) = (p for s in scenes(Chronicle(session).battle(1)) for p in s.fallen)
    assert (victim.id, firer.name) == ("n-v1", "Maxim")
    text = written(session)["diary.md"]
    assert "the North Truck 1 fell to the South Maxim" in text
    assert "Truck 1" in text.partition("roll of the fallen")[2]


def test_the_diary_tells_a_drive_in_one_clause_and_leaves_out_the_book_keeping():
    war = theatre.begin(theatre.load_campaign("winter-storm"), 1).world
    texts = [
        "Replacements reach the pool: Repaired Panzer.",
        "17th Panzer (f3) arrives at Kotelnikovo: 6 units.",
        "The enemy's 17th Panzer has arrived.",
        "6th Panzer marches from Yablochny to Zalivsky.",
        "The German side takes Zalivsky.",
        "6th Panzer drives on from Zalivsky to Verkhne-Kumsky.",
        "The German side takes Verkhne-Kumsky.",
        "6th Panzer is down to fuel 1 of 3.",
    ]
    news = [event for text in texts if map_turns.is_news(event := Event("note", text, 0))]
    (told,) = map_turns.paragraphs(war, news, Phrasebook(0))
    assert told.text == (
        "The German 17th Panzer arrived at Kotelnikovo, while 6th Panzer drove from Yablochny "
        "through Zalivsky to Verkhne-Kumsky, taking both unopposed."
    )


def test_damage_is_told_on_the_turn_that_it_was_taken(tmp_path):
    duel = scenario("cards", [unit("tank", 18, 4)], [unit("tank", 18, 32)])
    session = start(tmp_path, duel)
    while not session.game.view.turn:
        say(session, sensible_line(session))
    assert "South Tank 1" not in written(session)["diary.md"]
    say(session, "set t1 hits 3")
    assert "On turn 1 the fighting told on the South Tank 1" in written(session)["diary.md"]


def test_reserves_are_told_on_the_turn_that_they_arrive(tmp_path):
    south = [unit("leader", 20, 10), unit("rifle", 90, 60), {"type": "rifle", "arrives": 2}]
    north = [unit("leader", 20, 85), unit("tank", 90, 75)]
    session = start(tmp_path, scenario("metsasota", south, north, turns=2))
    list(session.auto())
    assert re.search(
        r"(On turn 2|later|next turn) fresh South troops", written(session)["diary.md"]
    )


@pytest.mark.parametrize(
    ("swings", "winner", "turn"),
    [
        ([0.1, 0.3, 0.1], 0, 2),
        ([0.4, -0.5, 0.05, 0.2], 0, 4),
        ([0.1, -0.3, -0.1], 1, 2),
        ([0.1, -0.3, 0.2], None, 2),
        ([-0.1, 0.0], 0, None),
    ],
)
def test_the_turning_point_is_the_winners_best_turn_since_it_was_behind(swings, winner, turn):
    told = [Scene(n + 1, None, (), swing, (), ()) for n, swing in enumerate(swings)]
    assert getattr(turning_point(told, winner), "turn", None) == turn


def test_typed_names_stay_text_in_html_and_markdown(fought):
    page, text = unpacked(fought)[0], written(fought)["diary.md"]
    assert "<img" not in page + text
    assert "Ambush &lt;img src=x" in page
    assert r"&lt;img src=x onerror=alert(1)&gt;\*a\|b\*" in text


@pytest.mark.parametrize("name", rules.ids())
def test_each_rule_sets_replay_ends_on_the_table_as_the_player_knows_it(name, tmp_path):
    session = start(tmp_path, random_scenario(rules.get(name), 1), level="rush")
    while not session.game.view.turn:
        say(session, sensible_line(session))
    data = unpacked(session)[1]
    (reel,) = data["chapters"][-1]["reels"].values()
    last = "".join(data["pool"][piece] for piece in reel["frames"][-1][3])
    assert re.findall('data-unit="(.*?)"', last) == [u.id for u in session.game.view.on_table()]


def test_the_commands_write_a_file_and_a_folder(fought, tmp_path):
    game, file, folder = fought.journal.path, tmp_path / "war.html", tmp_path / "new" / "diary"
    assert str(file) in run("replay", game, "--html", file).stdout
    assert not re.search(r"https?://", file.read_text("utf-8"))
    run("replay", game, "--markdown", folder)
    assert {p.name: p.read_text("utf-8") for p in folder.iterdir()} == written(fought)


def test_a_bad_target_is_refused_and_no_game_is_overwritten(fought, tmp_path):
    game, copy = fought.journal.path, shutil.copy(fought.journal.path, tmp_path / "copy")
    saved = game.read_bytes()
    for target in (game, copy):
        assert "saved game" in refusal("replay", game, "--html", target)
    assert "is a folder" in refusal("replay", game, "--html", tmp_path)
    assert "is a file" in refusal("replay", game, "--markdown", game)
    assert "cannot be written" in refusal("demo", "--html", tmp_path / "missing" / "war.html")
    assert "do not go together" in refusal("replay", game, "--json", "--html", tmp_path / "x")
    assert "no battle 2" in refusal("replay", game, "--battle", 2, "--step")
    assert game.read_bytes() == copy.read_bytes() == saved


def test_stepping_goes_forward_back_and_by_turns(fought):
    def visited(typed):
        result = run("replay", fought.journal.path, "--step", typed=typed)
        assert result.exit_code == 0
        return [int(n) for n in re.findall(r"\[step (\d+)", result.stdout)], result

    steps = Chronicle(fought).battle(1).steps(0)
    second = 1 + next(n for n, step in enumerate(steps) if step.world.turn == 2)
    numbers, result = visited("\n\nb\nwhat\nt 2\nt 99\nq\n\n")
    assert numbers == [1, 2, 3, 2, 2, second, len(steps)]
    assert "not a step" in result.stderr and "& wood" in result.stdout
    assert fought.game.result.reason in " ".join(result.stdout.split())
    assert visited("\n" * 999)[0] == list(range(1, len(steps) + 1))
