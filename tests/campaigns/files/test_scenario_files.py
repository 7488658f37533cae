import pytest

from campaigns import library, rules
from campaigns.errors import BadFile
from campaigns.files.scenarios import load_scenario, random_scenario
from tests.tabletop import piece, scenario, unit

CLEAN = library.shipped("scenarios")["utrio"].read_text("utf-8").replace("Track to", "Väylä to")


def load(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_scenario(str(path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    assert load(tmp_path, CLEAN.replace("\n", "\r\n").encode(encoding)) == load(tmp_path, CLEAN)


@pytest.mark.parametrize(
    "right, wrong, message",
    [
        ("mission =", "mision =", "mision: unknown key. Did you mean 'mission'"),
        (
            "count = 5",
            "cuont = 5",
            r"sides\[1\].units\[2\].cuont: unknown key. Did you mean 'count'",
        ),
        ('"mortar"', '"morter"', r"sides\[1\].units\[6\].type: .* Did you mean 'mortar'"),
        ('kind = "hill"', 'kind = "hil"', r"table.terrain\[3\]: .* Did you mean 'hill'"),
        ("[100, 45, 24, 18]", "[400, 45, 24, 18]", "off the table"),
        ('first = "finnish"', 'first = "fins"', "there is no side 'fins'"),
        ("soviet = true", "leader_die = 0", "should be from 2 to 20"),
        ('rules = "metsasota"', 'rules = "metsa"', "no rule set 'metsa'"),
        ('"Lahti"', '"\\u001b[2J"', "control character"),
        ('"meeting"', '"meting"', "Did you mean 'meeting'"),
        ("[table]", "[table", r"is not TOML: .*line \d+"),
    ],
)
def test_a_fault_names_its_key_and_remedy(tmp_path, right, wrong, message):
    with pytest.raises(BadFile, match=message):
        load(tmp_path, CLEAN.replace(right, wrong, 1))


def test_every_fault_is_listed_at_once(tmp_path):
    broken = (
        CLEAN.replace('"mortar"', '"morter"').replace('"lake"', '"loch"').replace('"north"', '"up"')
    )
    with pytest.raises(BadFile) as caught:
        load(tmp_path, broken.replace("first =", "frist =").replace("count = 5", "count = -5"))
    assert len(caught.value.faults) == 5


@pytest.mark.parametrize("gone", ['edge = "south"', 'kind = "hill",', 'type = "leader",'])
def test_a_missing_word_hides_no_other_fault_and_adds_none(tmp_path, gone):
    with pytest.raises(BadFile) as caught:
        load(tmp_path, CLEAN.replace(gone, "", 1).replace('"mortar"', '"morter"', 1))
    missing, misspelt = caught.value.faults
    assert missing.endswith(f".{gone.split()[0]}: missing. Add it.")
    assert "Did you mean 'mortar'" in misspelt


@pytest.mark.parametrize("name", rules.ids())
def test_a_random_battle_has_even_forces_and_differs_by_seed(name):
    one, two = (random_scenario(rules.get(name), seed) for seed in (1, 2))
    blue, red = ([unit.type for unit in one.units if unit.side == side] for side in (0, 1))
    assert blue == red
    assert one.table != two.table


@pytest.mark.parametrize("name", rules.published())
def test_each_rule_set_ships_an_attack_a_meeting_and_a_withdrawal(name):
    shipped = [s["id"] for s in library.catalogue("scenarios") if s["rules"] == name]
    assert {load_scenario(s).mission for s in shipped} == {"attack", "meeting", "withdrawal"}


def test_a_reserve_must_arrive_by_the_last_turn(tmp_path):
    def due(turn):
        return load(
            tmp_path, CLEAN.replace('type = "mortar"', f'type = "mortar", arrives = {turn}')
        )

    last = load(tmp_path, CLEAN).turns
    assert last in [unit.arrives for unit in due(last).units]
    with pytest.raises(BadFile, match=f"Mortar 1 would arrive after the last turn, {last}. Lower"):
        due(last + 1)


def test_a_later_reserve_is_sound_where_a_card_can_call_it_up(tmp_path):
    text = library.shipped("scenarios")["arracourt"].read_text("utf-8")
    late = load(tmp_path, text.replace("units = [", 'units = [{ type = "hmg", arrives = 99 },', 1))
    assert late.units[0].arrives > late.turns


@pytest.mark.parametrize(
    ("name", "kind"),
    [("metsasota", "rifle"), ("cards", "infantry"), ("pips", "rifle"), ("combat", "rifle")],
)
def test_a_unit_may_start_on_impassable_ground_only_if_it_can_leave(name, kind):
    width, depth = rules.get(name).tables["battle"]["table"]
    lake = [piece("lake", "Mere", rect=[width / 2, depth / 2, width * 0.8, depth * 0.8])]

    def placed(y):
        return scenario(name, [unit(kind, width / 2, y)], [unit(kind)], lake)

    assert placed(depth * 0.1 + 1).units[0].at
    with pytest.raises(BadFile, match=r"sides\[1\].units: .* could never leave Mere.* Place it"):
        placed(depth / 2)


def test_a_unit_that_never_moves_may_start_anywhere():
    lake = [piece("lake", "Mere", rect=[60, 45, 100, 80])]
    bogged = unit("tank", 60, 45, state=["immobilised"])
    assert scenario("metsasota", [bogged], [unit("rifle")], lake).units[0].at == (60, 45)
