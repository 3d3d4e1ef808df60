// Uploads through Jupyter's own file API, in pieces. A widget would use the kernel's socket, which closes on a
// message over 10 MB, and would die with the kernel.
(async (box) => {
  const PIECE = 2 ** 20;
  const ARRIVING = ".part";
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "null");
  if (!config) return;
  const single = "one" in box.dataset;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  async function api(method, path, body) {
    const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
    if (config.token) headers.Authorization = `token ${config.token}`;
    const address = `${config.baseUrl}api/contents/${path.split("/").map(encodeURIComponent).join("/")}`;
    const response = await fetch(address, { method, headers, body: JSON.stringify(body), cache: "no-store" });
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(answer.message ?? response.statusText);
    return answer;
  }

  // The server knows the folder by the end of its path, from wherever it was started.
  async function findFolder() {
    const parts = box.dataset.folder.split("/").filter(Boolean);
    const likeliest = parts.lastIndexOf(config.serverRoot?.split(/[\\/]/).pop()) + 1;
    for (const start of [likeliest, ...parts.slice(1).keys()]) {
      const found = await api("GET", parts.slice(start).join("/")).catch(() => null);
      if (found) return found.path;
    }
  }

  const folder = await findFolder();
  if (!folder) return;
  const list = make("div");
  const status = make("div", { role: "status" });
  const input = make("input", { type: "file", multiple: !single });
  const listing = async () => (await api("GET", folder)).content.sort((a, b) => a.name.localeCompare(b.name));

  const base64 = (piece) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(piece.size ? reader.result.split(",")[1] : "");
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(piece);
    });

  const put = (file, content, chunk) =>
    api("PUT", `${folder}/${file.name}${ARRIVING}`, { type: "file", format: "base64", content, chunk });

  async function send(file) {
    await put(file, "");
    for (let at = 0; at < file.size; at += PIECE) {
      status.textContent = `Uploading ${file.name}: ${Math.round((100 * at) / file.size)}%`;
      const chunk = at + PIECE < file.size ? at / PIECE + 1 : -1;
      await put(file, await base64(file.slice(at, at + PIECE)), chunk);
    }
    const replaced = (await listing()).filter(({ name }) => name === file.name || (single && name !== file.name + ARRIVING));
    for (const { path } of replaced) await api("DELETE", path);
    await api("PATCH", `${folder}/${file.name}${ARRIVING}`, { path: `${folder}/${file.name}` });
    return replaced.map(({ name }) => `Replaced ${name}.`);
  }

  // `change` may return lines to show.
  async function apply(change) {
    input.disabled = true;
    try {
      status.textContent = (await change())?.join(" ") ?? "";
    } catch (error) {
      status.textContent = `That failed: ${error.message}. Try again, or copy the files to ${box.dataset.folder}.`;
    }
    input.disabled = false;
    const rows = (await listing()).map(({ name, path, size }) => {
      const onclick = () => apply(async () => void (await api("DELETE", path)));
      const amount = size < 1e6 ? `${Math.ceil(size / 1e3)} KB` : `${(size / 1e6).toFixed(1)} MB`;
      const words = `${name} (${name.endsWith(ARRIVING) ? "did not finish uploading" : amount}) `;
      return make("div", {}, words, make("button", { ariaLabel: `Remove ${name}`, onclick }, "Remove"));
    });
    list.replaceChildren(...(rows.length ? rows : ["No files yet."]));
  }

  input.onchange = () =>
    apply(async () => {
      const [files, notes] = [[...input.files], []];
      input.value = "";
      for (const file of files) await put(file, ""); // so that no run starts with only some of them
      for (const file of files) notes.push(...(await send(file)));
      return notes;
    });
  await apply(() => null);
  box.replaceChildren(make("label", {}, make("b", {}, `${box.dataset.label} `), input), list, status);
})(document.currentScript.parentElement);
