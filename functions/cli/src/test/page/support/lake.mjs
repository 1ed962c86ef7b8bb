// Writes Delta logs with no data files, which is all that Freshet reads.
import { randomUUID } from "node:crypto";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const SCHEMA = {
  type: "struct",
  fields: [{ name: "id", type: "long", nullable: true, metadata: {} }],
};

/** A folder that goes when the process ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "freshet-page-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The folder of the table whose id is `lake.schema.name`. */
export function tableFolder(root, id) {
  const [lake, ...below] = id.split(".");
  return join(root, lake, "Tables", ...below);
}

/** With `sources`, it is a view that names them in its log, as Fabric's do. */
export function create(table, time, sources) {
  const entities = sources
    ?.map((id) => id.split("."))
    .map(([artifactName, schemaName, tableName]) => ({ artifactName, schemaName, tableName }));
  mkdirSync(join(table, "_delta_log"), { recursive: true });
  const metaData = {
    id: randomUUID(),
    format: { provider: "parquet", options: {} },
    schemaString: JSON.stringify(SCHEMA),
    partitionColumns: [],
    configuration: entities ? { "fabric.source.entities": JSON.stringify(entities) } : {},
  };
  const protocol = { minReaderVersion: 1, minWriterVersion: 2 };
  commit(table, time, "CREATE TABLE AS SELECT", [{ metaData }, { protocol }, { add: file(true) }]);
}

export function insert(table, time, rows) {
  commit(table, time, "WRITE", [{ add: file(true, rows) }]);
}

/** Deletes one row of the newest load as Spark does, by writing its other rows to a new file. */
export function deleteRow(table, time) {
  const { path, stats } = actionsOf(table).findLast(({ add }) => add).add;
  const kept = JSON.parse(stats).numRecords - 1;
  const actions = [{ remove: { path, dataChange: true } }, { add: file(true, kept) }];
  commit(table, time, "DELETE", actions, {
    operationParameters: { predicate: '["(id = 7)"]' },
    operationMetrics: { numDeletedRows: "1", numCopiedRows: String(kept) },
  });
}

export function renameColumn(table, time) {
  const { metaData } = actionsOf(table).findLast((action) => action.metaData);
  const schemaString = metaData.schemaString.replace('"id"', '"key"');
  commit(table, time, "CHANGE COLUMN", [{ metaData: { ...metaData, schemaString } }]);
}

function actionsOf(table) {
  const log = join(table, "_delta_log");
  const lines = readdirSync(log)
    .sort()
    .flatMap((name) => readFileSync(join(log, name), "utf8").trim().split("\n"));
  return lines.map((line) => JSON.parse(line));
}

export function optimize(table, time) {
  commit(table, time, "OPTIMIZE", [{ add: file(false) }]);
}

/** Writes the config, as JSON, with a lake in each named folder. */
export function configure(root, lakes, settings = {}) {
  const path = join(root, "freshet.json");
  lakes.forEach((lake) => mkdirSync(join(root, lake, "Tables"), { recursive: true }));
  const urls = Object.fromEntries(lakes.map((lake) => [lake, { url: lake }]));
  writeFileSync(path, JSON.stringify({ lakes: urls, ...settings }));
  return path;
}

function file(dataChange, numRecords = 1200) {
  const stats = JSON.stringify({ numRecords });
  return {
    path: `${randomUUID()}.parquet`,
    partitionValues: {},
    size: 9600,
    modificationTime: 0,
    dataChange,
    stats,
  };
}

function commit(table, time, operation, actions, more = {}) {
  const log = join(table, "_delta_log");
  const version = readdirSync(log).filter((name) => name.endsWith(".json")).length;
  const commitInfo = {
    timestamp: new Date(time).getTime(),
    operation,
    operationParameters: {},
    ...more,
  };
  const staged = join(dirname(log), "staged");
  writeFileSync(
    staged,
    [{ commitInfo }, ...actions].map((line) => `${JSON.stringify(line)}\n`).join(""),
  );
  renameSync(staged, join(log, `${String(version).padStart(20, "0")}.json`));
}
