// The game loop words things for a keyboard. These sentences have a button on the page instead.
const KEYBOARD = [
  /\s*(Say|Try) 'toward'[^.]*\./g,
  /\s*Type \d+ (die|dice|cards?)[.,].*$/g,
  /, and type them \([^)]*\)/g,
  / Enter (when|fires)[^.]*\./g,
  / '(debrief|setup)' [^.]*\./g,
];

export const forTouch = (text) =>
  KEYBOARD.reduce((left, sentence) => left.replace(sentence, ""), text).replace("add 'anyway'", "choose Anyway");
