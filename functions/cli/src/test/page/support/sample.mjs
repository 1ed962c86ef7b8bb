// A made-up estate of any size, the same on every run: business areas that each go from bronze
// tables through silver and gold views, and sometimes read each other.
import { configure, create, insert, optimize, tableFolder } from "./lake.mjs";

export const NOW = "2026-03-03T06:20:00Z";

const AREAS = ["sales", "finance", "supply", "marketing", "people", "support", "product", "risk"];
const NOUNS = [
  "orders",
  "customers",
  "products",
  "returns",
  "payments",
  "stores",
  "shipments",
  "invoices",
  "stock",
  "prices",
  "visits",
  "suppliers",
];
const LAYERS = [
  { schema: "bronze", share: 0.4, endings: ["", "_raw", "_events", "_feed"] },
  { schema: "silver", share: 0.3, endings: ["_clean", "_enriched", "_current", "_history"] },
  {
    schema: "gold",
    share: 0.2,
    endings: ["_daily", "_by_region", "_monthly", "_by_channel", "_by_channel_and_fiscal_quarter"],
  },
  { schema: "reports", share: 0.1, endings: ["_kpis", "_scorecard", "_forecast"] },
];

/** Writes `size` tables and views, a multiple of 10 an area. One more asset is an unknown source. */
export function sampleEstate(root, size, areas) {
  const random = seeded(7);
  const lakes = AREAS.slice(0, areas);
  let last;
  const tables = [];
  let shared = [];
  for (const lake of lakes) {
    const layers = LAYERS.map((layer) =>
      names(lake, layer, Math.round((size / areas) * layer.share)),
    );
    layers.forEach((ids, depth) =>
      ids.forEach((id, i) => {
        const time = ago(24 * 60 - depth * 25 - random() * 20);
        const reads =
          depth > 0 ? sources(layers, depth, i / ids.length, shared, random) : undefined;
        create(tableFolder(root, id), time, reads);
        last = { id, reads };
      }),
    );
    tables.push(...layers[0]);
    shared = layers[1].slice(-2);
  }
  const loaded = tables.filter((_, i) => i % 11 === 1);
  loaded.forEach((id) => insert(tableFolder(root, id), ago(20 + random() * 120)));
  tables.filter((_, i) => i % 5 === 1).forEach((id) => optimize(tableFolder(root, id), ago(10)));
  const views = { [last.id]: { sources: [...last.reads, "crm.dbo.targets"] } };
  const [first] = lakes;
  const rules = [
    { match: `${first}.*`, owner: "data-platform" },
    { match: `${first}.reports.*`, targetLag: "30m" },
  ];
  const gates = { morning: { sources: [tables[1], tables[2], tables[3]], deadline: "07:00" } };
  return configure(root, lakes, { views, rules, gates });
}

function names(lake, { schema, endings }, count) {
  return Array.from({ length: count }, (_, i) => {
    const round = Math.floor(i / NOUNS.length);
    const series = Math.floor(round / endings.length);
    const ending = endings[(schema === "bronze" ? round : round + i) % endings.length];
    return `${lake}.${schema}.${NOUNS[i % NOUNS.length]}${ending}${series ? `_${series + 1}` : ""}`;
  });
}

function sources(layers, depth, position, shared, random) {
  const near = (ids, offset) =>
    ids[Math.min(ids.length - 1, Math.floor(position * ids.length + offset))];
  const found = [near(layers[depth - 1], 0), near(layers[depth - 1], 1 + random() * 1.5)];
  if (depth > 1 && random() < 0.25) found.push(near(layers[depth - 2], random() * 2));
  if (depth === 2 && position === 0) found.push(...shared.slice(-1));
  return [...new Set(found)];
}

function ago(minutes) {
  return Date.parse(NOW) - Math.round(minutes * 60_000);
}

function seeded(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
