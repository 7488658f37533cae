// The campaign's region and its own countries, and the choice of a place's country.
import { button, capital, h } from "../../js/dom.js";
import { countField, freshName, hint, inspector, labelled, listField, nameField, numberField, put, row, typed, worded } from "../fields.js";

const own = ({ file }) => file.countries ?? {};
const regionsOf = ({ file, palette }) => worded([...new Set([...palette.lands.regions, ...Object.keys(file.regions ?? {})])]);
const likeOf = (bench, id) => own(bench)[id].like ?? (id in bench.palette.lands.countries ? id : "farmland");
const usualFor = (bench, id) => bench.palette.lands.countries[likeOf(bench, id)] ?? bench.palette.lands.countries.farmland;
const idsOf = (bench) => [...new Set([...bench.palette.countries, ...Object.keys(own(bench))])];

export const countryField = (bench, place) =>
  listField(bench, "Country", worded(idsOf(bench)), place.country ?? "forest", (country) => (place.country = country));

function rename(bench, old, id) {
  const { file } = bench;
  file.countries[old].like = likeOf(bench, old);
  file.countries = Object.fromEntries(Object.entries(file.countries).map(([key, country]) => [key === old ? id : key, country]));
  for (const thing of file.places.flatMap((place) => [place, place.table ?? {}])) if (thing.country === old) thing.country = id;
}

function remove(bench, id) {
  const { file } = bench;
  const like = likeOf(bench, id);
  for (const thing of file.places.flatMap((place) => [place, place.table ?? {}])) if (thing.country === id) thing.country = like;
  delete file.countries[id];
  if (!Object.keys(file.countries).length) delete file.countries;
}

function pieceFields(bench, country, usual) {
  const now = () => country.pieces ?? usual.pieces;
  function set(piece, count) {
    const entry = now()[piece];
    country.pieces = { ...now(), [piece]: entry?.constructor === Object ? { ...entry, count } : count };
  }
  const countOf = (entry) => (entry.constructor === Object ? (entry.count ?? 1) : entry);
  const fields = Object.entries(now()).map(([piece, entry]) => numberField(bench, capital(piece), countOf(entry), (count) => set(piece, count), { max: 20 }));
  const more = worded(bench.palette.lands.pieces.filter((piece) => !(piece in now())));
  return [
    hint("How common each piece is, from 0 for never."),
    h("div.palette", fields),
    listField(bench, "Add a piece", [[null, "Choose one"], ...more], null, (piece) => piece && set(piece, 1)),
  ];
}

function card(bench, country) {
  const { lands } = bench.palette;
  const id = () => Object.keys(own(bench)).find((key) => own(bench)[key] === country);
  const usual = usualFor(bench, id());
  const among = idsOf(bench).filter((other) => other !== id()).map((name) => ({ name }));
  const percent = (share) => (share == null ? null : Math.round(share * 100));
  const setRiver = (chance) => put(country, "river", chance == null ? null : chance / 100);
  return inspector(
    bench,
    nameField(bench, { name: capital(id()) }, { label: "Name of the country", among, set: (name) => rename(bench, id(), name.toLowerCase().split(/\s+/).join(" ")) }),
    () => remove(bench, id()),
    row(
      listField(bench, "Like", worded(bench.palette.countries), likeOf(bench, id()), (like) => (country.like = like)),
      listField(bench, "Look", worded(lands.looks), country.look ?? usual.look, (look) => (country.look = look)),
    ),
    listField(bench, "Its names", [[null, "As elsewhere"], ...regionsOf(bench)], country.region, (region) => put(country, "region", region)),
    row(
      countField(bench, "Buildings", country, "buildings", { max: 20, placeholder: usual.buildings }),
      numberField(bench, "Chance of a river, %", percent(country.river), setRiver, { placeholder: percent(usual.river) }),
    ),
    pieceFields(bench, country, usual),
  );
}

/** Names of the player's own make a region called "own", which adds them to the one that was chosen. */
function namesField(bench) {
  const { file } = bench;
  function set(text) {
    const names = text.split(/[,\n]/).map((name) => name.trim()).filter(Boolean);
    if (!file.regions?.[file.region]) {
      file.regions = { ...file.regions, own: file.region ? { like: file.region } : {} };
      file.region = "own";
    }
    const region = file.regions[file.region];
    put(region, "names", names);
    if (names.length || region.words) return;
    delete file.regions[file.region];
    put(file, "region", region.like);
  }
  const input = h("textarea", { rows: 2, maxlength: 5000, placeholder: "Abinsk, Krymsk, Taman" });
  return typed(bench, "Names of your own for the terrain", input, file.regions?.[file.region]?.names?.join(", ") ?? "", () => true, set);
}

export function countryFields(bench) {
  const { file, selected } = bench;
  function add() {
    const id = freshName("country", idsOf(bench).map((name) => ({ name })));
    file.countries = { ...file.countries, [id]: (bench.selected = { like: "farmland" }) };
  }
  const line = ([id, country]) => button(capital(id), () => bench.choose({ selected: country }), "", { "aria-pressed": country === selected });
  return [
    listField(bench, "Region, for the terrain's names", [[null, "Each country's usual one"], ...regionsOf(bench)], file.region, (region) => put(file, "region", region)),
    namesField(bench),
    labelled("Countries of your own", h("div.row", Object.entries(own(bench)).map(line), button("Define a country", () => bench.edit(add)))),
    Object.values(own(bench)).includes(selected) && card(bench, selected),
  ];
}
