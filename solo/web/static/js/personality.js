// The choice of the enemy's personality: secret, a shipped one, or the player's own mix of traits.
import { api } from "./api.js";
import { capital, fill, h, segments } from "./dom.js";

const TRAITS = {
  caution: "Fear of your fire",
  aggression: "Appetite for a shot",
  drive: "Haste to objectives",
  tenacity: "Holding objectives",
  cover: "Liking for cover",
  thrift: "Saving points and cards",
  ambush: "Lying in wait",
  spread: "Spreading out",
};
const OWN = "my own";

/** It sets `wanted.personality`. */
export function personalityChoice(wanted) {
  const [summary, inside] = [h("summary"), h("div.answers")];
  const own = { personality: "home-made", traits: {} };
  let [offered, chosen] = [null, ""];
  // A trait multiplies, so its slider is in doublings, with the usual in the middle.
  function slider(trait) {
    const [min, max] = offered.limits.map(Math.log2);
    const oninput = ({ target }) => (own.traits[trait] = Number((2 ** target.value).toFixed(2)));
    const value = Math.log2(own.traits[trait] ?? 1);
    return h("label", h("span", TRAITS[trait] ?? capital(trait)), h("input", { type: "range", min, max, step: 0.5, value, oninput }));
  }
  function choose(name) {
    chosen = name;
    wanted.personality = name === OWN ? own : name;
    fill(summary, `The enemy's personality: ${name || "secret"}`);
    if (!offered) return;
    const names = ["", ...Object.keys(offered.shipped), OWN].map((each) => [each, capital(each || "secret")]);
    const about = offered.shipped[name] ?? "Each commander has their own, which you learn in the debrief.";
    fill(inside, segments(names, name, choose), name === OWN ? offered.traits.map(slider) : h("p.quiet", about));
  }
  async function ontoggle({ target }) {
    if (!target.open) return;
    const reply = offered ?? (await api("personalities"));
    if (reply.shipped) offered = reply;
    choose(chosen);
    inside.scrollIntoView({ block: "nearest" });
  }
  choose("");
  return h("details", { ontoggle }, summary, inside);
}
