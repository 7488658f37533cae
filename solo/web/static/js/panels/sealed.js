// A battle by sealed orders: the enemy's orders for the turn, over one question.
import { button, capital, h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { feed } from "./feed.js";
import { question } from "./options.js";

/** Reports that are labelled "Group A: at half" share a row for each subject. */
function rows(play, reports) {
  const answer = (text, { say }) => button(capital(text), () => play.say(say), "", { "data-say": say });
  const subjects = new Map();
  for (const report of reports) {
    const cut = report.say.startsWith("press ") ? -1 : report.label.lastIndexOf(": ");
    const [subject, text] = cut < 0 ? ["", report.label] : [report.label.slice(0, cut), report.label.slice(cut + 2)];
    subjects.set(subject, [...(subjects.get(subject) ?? []), answer(text, report)]);
  }
  const who = (subject) => subject && h("strong", subject, h("small", play.state.sealed.members[subject]));
  return [...subjects].map(([subject, answers]) => h("div.report", who(subject), answers));
}

function more(play) {
  const end = button("The battle is over", () => play.say("end"), "option");
  openSheet("Also report", h("div.list", rows(play, play.state.sealed.asides), end));
}

export function sealedPanel(play) {
  const { events, table, prompt } = play.state;
  const primary = (label) => button(label, () => play.say(prompt.default), "primary");
  if (!table.turn) return { head: question(play), body: feed(events), actions: primary("Both sides are set out") };
  const reports = play.options.filter(({ say }) => say.includes(" "));
  const asked = [question(play), rows(play, reports)];
  const verb = reports[0].say.split(" ")[0];
  const before = reports.find(({ say }) => say === prompt.default)?.label;
  const same = { press: `As before: ${before}`, half: "No more losses", gone: "No more losses" }[verb] ?? "No objective taken";
  // A new turn's orders get the whole panel, since its first question comes only once it is played.
  const fresh = events.some(({ kind }) => kind === "turn");
  return {
    body: [feed(events), fresh && asked],
    pad: !fresh && asked,
    actions: [button("More", () => more(play)), verb !== "press" && button("Next turn", () => play.say("next")), primary(same)],
  };
}
