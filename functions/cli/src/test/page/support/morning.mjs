// A bad morning in Berlin, at 07:30 on Tuesday 3 March. The gate `morning` still lacks `returns`, the
// lake `hr` is gone, and `orders` has lost a row and a column since its views were refreshed.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { run } from "./freshet.mjs";
import { configure, create, deleteRow, insert, renameColumn, tableFolder } from "./lake.mjs";

export const MORNING = "2026-03-03T06:30:00Z";
export const [ORDERS, RETURNS, DAILY, REPORT] = ["orders", "returns", "daily", "report"].map(
  (name) => `s.dbo.${name}`,
);

/** Friday's marker was on time, Saturday's forced, Sunday's missed and Monday's written late. */
export async function badMorning(root) {
  const sources = [ORDERS, RETURNS];
  const config = configure(root, ["s", "hr"], {
    timeZone: "Europe/Berlin",
    views: { [DAILY]: { sources }, [REPORT]: { sources: [DAILY] } },
    rules: [{ match: REPORT, owner: "finance" }],
    gates: {
      morning: { sources, deadline: "07:00" },
      either: { sources: [RETURNS, REPORT], require: "any" },
      weekend: { sources, days: ["sat"] },
    },
  });
  const [orders, returns, daily, report] = [...sources, DAILY, REPORT].map((id) =>
    tableFolder(root, id),
  );
  const at = (time, ...command) => run(...command, "--config", config, "--now", time);
  const land = (date, returnsAt = "02:10") => {
    insert(orders, `${date}T02:00Z`, 1000);
    insert(returns, `${date}T${returnsAt}Z`);
  };
  [orders, returns, daily, report].forEach((table) => create(table, "2026-02-01T00:00Z"));
  [20, 23, 24, 25, 26, 27].forEach((day) => land(`2026-02-${day}`));
  await at("2026-02-27T02:15:00Z", "run");
  await at("2026-02-28T05:00:00Z", "force", "morning", "--reason", "the vendor is down");
  land("2026-03-02", "03:30");
  insert(daily, "2026-03-02T04:00Z");
  insert(report, "2026-03-02T04:05Z");
  // Nothing ran when Monday's sources landed, so its marker comes only now.
  await at("2026-03-02T06:40:00Z", "run");
  insert(orders, "2026-03-03T02:06Z", 400);
  deleteRow(orders, "2026-03-03T03:00Z");
  renameColumn(orders, "2026-03-03T03:10Z");
  rmSync(join(root, "hr"), { recursive: true });
  return config;
}
