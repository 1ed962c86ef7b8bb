// The exported file: the same page, over the lineage that is written into it.
import { App } from "./app.js";

new App().show(JSON.parse(document.getElementById("lineage")?.textContent ?? ""));
