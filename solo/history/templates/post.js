// Copies the report as bare HTML. The newer clipboard API is withheld from a phone on plain HTTP.
const [copy, article] = [document.getElementById("copy"), document.querySelector("article")];

function fillClipboard(event) {
  event.clipboardData.setData("text/html", article.innerHTML);
  event.clipboardData.setData("text/plain", article.innerText);
  event.preventDefault();
}

copy.onclick = () => {
  // Safari copies only while something is selected.
  getSelection().selectAllChildren(article);
  document.addEventListener("copy", fillClipboard);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fillClipboard);
  if (copied) getSelection().removeAllRanges();
  copy.textContent = copied ? "Copied" : "Copy the selection";
};
copy.hidden = false;
