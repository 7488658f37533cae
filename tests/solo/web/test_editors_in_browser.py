"""The two editors in real Chromium, by touch on a phone and by mouse on a desktop."""

import base64

import pytest

from campaigns import theatre
from campaigns.files.scenarios import load_scenario

on_desktop = pytest.mark.parametrize("tablet", ["desktop"], indirect=True)

_DRAWN = """() => new Promise(function look(done) {
    const idle = document.querySelector('.editor[aria-busy=false] #table');
    idle ? done() : setTimeout(look, 5, done);
})"""
# A table seen at a slant, whose south-west quarter is red and whose rest is green.
_CORNERS = [(120, 60), (280, 60), (380, 260), (20, 260)]
_PHOTO = """() => {
    const canvas = Object.assign(document.createElement('canvas'), {width: 400, height: 300});
    const pen = canvas.getContext('2d');
    for (const [colour, path] of [
        ['#00f', 'M0 0H400V300H0z'],
        ['#0f0', 'M120 60H280L380 260H20z'],
        ['#f00', 'M89.2 121.5H200V260H20z'],
    ]) {
        pen.fillStyle = colour;
        pen.fill(new Path2D(path));
    }
    return canvas.toDataURL().split(',')[1];
}"""
_COLOURS = """async (spots) => {
    const image = new Image();
    image.src = document.querySelector('#table > image').getAttribute('href');
    await image.decode();
    const pen = new OffscreenCanvas(100, 100).getContext('2d');
    pen.drawImage(image, 0, 0, 100, 100);
    const pixels = spots.map(([x, y]) => [...pen.getImageData(x, y, 1, 1).data.slice(0, 3)]);
    return pixels.map((rgb) => ['red', 'green', 'blue'][rgb.indexOf(Math.max(...rgb))]);
}"""


def drawn(tablet):
    tablet.page.evaluate(_DRAWN)


def begin(tablet, editor, rules):
    tablet.page.goto(f"{tablet.address}/#/edit/{editor}")
    tablet.press(tablet.page.locator("dialog .tile").filter(has_text=rules).first)
    drawn(tablet)


def tap(tablet, *points):
    for point in points:
        tablet.tap(tablet.spot(point))
    drawn(tablet)


def drag(tablet, start, end):
    tablet.hold(tablet.spot(start), tablet.spot(end))
    tablet.release()
    drawn(tablet)


def name(tablet, text):
    tablet.page.get_by_label("Name", exact=True).fill(text)


def save(tablet, file):
    tablet.press("Save")
    tablet.page.get_by_label("File name").fill(file)
    tablet.press("Save")
    tablet.button("Play it").wait_for()


def test_a_table_is_drawn_and_saved_and_the_enemy_gives_its_first_order(tablet, home):
    begin(tablet, "table", "Metsäsota")
    tablet.press("Wood")
    drag(tablet, (20, 30), (50, 50))
    name(tablet, "<b>Mill</b> Wood")
    tablet.press("Done")
    tablet.press("Building")
    tap(tablet, (90, 30))
    tablet.press("Undo")
    tablet.press("Objectives")
    tap(tablet, (35, 40))
    tablet.press("Units")
    for side, y in (("Blue", 8), ("Red", 80)):
        tablet.press(side)
        for kind, x in (("Leader", 40), ("Rifle", 70)):
            tablet.press(tablet.page.locator(".brush").filter(has_text=kind).first)
            tap(tablet, (x, y))
    drag(tablet, (70, 8), (90, 15))
    tap(tablet, (90, 15))
    tablet.press("Pinned")
    assert tablet.too_small() == []
    tablet.press("Photo")
    photo = {"name": "a.png", "mimeType": "image/png"}
    photo["buffer"] = base64.b64decode(tablet.page.evaluate(_PHOTO))
    tablet.page.set_input_files("[type=file]", photo)
    tablet.press("Square it up")
    save(tablet, "mill")

    saved = load_scenario(str(home / "scenarios" / "mill.toml"))
    (wood,) = saved.table.features
    assert (wood.kind, wood.name, saved.objectives[0].name) == ("wood", *["<b>Mill</b> Wood"] * 2)
    assert wood.area.bounds == pytest.approx((20, 30, 50, 50), abs=1)
    assert [(unit.side, unit.type) for unit in saved.units] == [
        (side, kind) for side in (0, 1) for kind in ("leader", "rifle")
    ]
    assert saved.units[1].at == pytest.approx((90, 15), abs=1)

    tablet.press("Play it")
    tablet.press("The enemy")
    tablet.press("Start")
    tablet.key = "my-battle"
    tablet.settle()
    order = next(event for event in tablet.opened.told if event.number == 1)
    assert order.side == 1 and tablet.game.paused
    assert tablet.game.view.scenario.units[1].marks >= {"pinned"}
    tablet.read_on()
    assert order.units and all(unit.startswith("red-") for unit in order.units)
    assert tablet.button("Can't").is_visible()
    assert "/photographs/" in tablet.page.get_attribute("#table > image", "href")


@on_desktop
def test_a_campaign_of_three_places_is_built_and_started(tablet, home):
    begin(tablet, "campaign", "Metsäsota")
    spots = {"Harbour": (8, 10), "Mill": (24, 28), "Ridge": (40, 12)}
    for place, side in (("Harbour", "Blue"), ("Mill", "Nobody"), ("Ridge", "Red")):
        tap(tablet, spots[place])
        name(tablet, place)
        tablet.press(tablet.page.get_by_role("button", name=side, exact=True).first)
    tablet.press("Roads")
    drag(tablet, spots["Harbour"], spots["Mill"])
    tablet.press("Forces")
    for side, place in (("Blue", "Harbour"), ("Red", "Ridge")):
        tablet.press(side)
        tap(tablet, spots[place])
    assert tablet.too_small() == []

    tablet.press("Play")
    tablet.press(tablet.page.get_by_role("button", name="Ridge cannot be reached"))
    name(tablet, "High Ridge")
    tablet.press("Roads")
    tablet.press("Track")
    tap(tablet, spots["Mill"], spots["Ridge"])
    tablet.page.reload()
    drawn(tablet)
    save(tablet, "coast")
    saved = theatre.load_campaign(str(home / "campaigns" / "coast.toml"))
    assert [road.kind for road in saved.roads] == ["road", "track"]
    assert saved.sides[1].formations[0].place == "high-ridge"

    tablet.page.goto(f"{tablet.address}/#/")
    tablet.press(tablet.page.get_by_role("button", name="coast.toml"))
    tablet.press("Start")
    tablet.key = "coast"
    tablet.settle()
    assert isinstance(tablet.game.position.prompt, theatre.MapOrders)
    assert tablet.page.locator("[data-place]").count() == 3


@on_desktop
def test_a_calendar_is_set_and_follows_renaming(tablet, home):
    begin(tablet, "campaign", "Winter Storm")
    field = tablet.page.get_by_label
    tablet.press("Calendar")
    field("First day").fill("1942-12-13")
    tablet.press("Add an event")
    field("Happens", exact=True).select_option("When a place falls")
    field("Falls to").select_option("Soviet")
    field("Fuel lost").fill("2")
    tablet.press("Campaign")
    field("Trait", exact=True).fill("Rash")
    tablet.press("Sides")
    tablet.press(tablet.page.get_by_role("button", name="Soviet", exact=True).first)
    name(tablet, "Red")
    tablet.press("Forces")
    tablet.press(tablet.page.locator("button.option").filter(has_text="302nd"))
    tablet.press("Motorised")
    tablet.press(tablet.page.get_by_role("button", name="Green").first)
    field("Arrives", exact=True).select_option("On a turn")
    field("Arrives: turn").fill("3")
    assert tablet.too_small() == []
    tablet.press("Places")
    tap(tablet, (2, 0))
    name(tablet, "Railhead")
    save(tablet, "storm")
    saved = theatre.load_campaign(str(home / "campaigns" / "storm.toml"))
    event, late = saved.calendar[-1], next(f for f in saved.calendar if f.name == "302nd Rifles")
    assert (event.when.falls, event.when.to, event.card.drains) == ("railhead", 1, 2)
    assert (late.when.turn, late.formation.motorised) == (3, True)
    assert saved.units[late.units[0]].traits == {"green"}
    assert (saved.date(1), saved.sides[0].formations[0].leader.trait) == (
        "13 December 1942",
        "rash",
    )


@on_desktop
def test_hexes_are_painted_over_a_photograph_that_is_squared_up(tablet):
    begin(tablet, "table", "Battle Cry")
    page, sent = tablet.page, []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    tablet.press("Photo")
    photo = base64.b64decode(page.evaluate(_PHOTO))
    page.set_input_files("[type=file]", {"name": "a.png", "mimeType": "image/png", "buffer": photo})
    box = page.locator(".squaring canvas").bounding_box()
    scale = box["width"] / 400
    for pin, (x, y) in zip(page.locator(".corner").all(), _CORNERS, strict=True):
        tablet.hold(tablet.centre(pin), (box["x"] + x * scale, box["y"] + y * scale))
        tablet.release()
    tablet.press("Square it up")
    # Only a true perspective warp brings the red quarter's corner to the middle.
    spots = [(2, 2), (97, 2), (97, 97), (2, 97), (47, 53), (47, 47), (53, 53)]
    assert page.evaluate(_COLOURS, spots) == [*["green"] * 3, "red", "red", "green", "green"]

    tablet.press("Terrain")
    tablet.press("Wood")
    tap(tablet, (2.5, 0.58), (3.5, 0.58), (4.5, 0.58))
    tablet.press("Rub out")
    tap(tablet, (4.5, 0.58))
    draft = page.evaluate("JSON.parse(localStorage['solo.draft.scenario']).file")
    assert draft["table"]["terrain"] == [
        {"kind": "wood", "name": "Wood", "hexes": [[2, 0], [3, 0]]}
    ]
    assert 0 < max(map(len, sent)) < 1000
