// Talking to the server. Every reply is an object; a failure is {refusal} or {offline}.
export async function api(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  const offline = document.getElementById("offline");
  try {
    const signal = AbortSignal.timeout?.(body ? 120000 : 15000);
    const response = await fetch(`/api/${path}`, { signal, ...(body && { ...post, body: JSON.stringify(body) }) });
    offline.hidden = true;
    if (response.status >= 500) return { refusal: "Solo failed on that, and nothing was changed. Try another way." };
    return response.status === 204 ? {} : await response.json();
  } catch {
    offline.hidden = false;
    return { offline: true };
  }
}
