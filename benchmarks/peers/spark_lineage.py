"""Runs Spark with OpenLineage's agent against freshet serve, and compares verdicts with the rows.

Usage: spark_lineage.py FRESHET FOLDER_OF_JARS EMPTY_FOLDER

It prints a line for each step, and exits with 1 if a verdict or a list of sources is wrong.
"""

import json
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf

KEY = "benchmark-key"

# Each derived table, with its sources and the query that gives the rows that it should have.
DERIVED = {
    "silver.orders": (["bronze.orders"], "SELECT id FROM bronze.orders"),
    "silver.customers": (["bronze.customers"], "SELECT id FROM bronze.customers"),
    "gold.ids": (
        ["silver.customers", "silver.orders"],
        "SELECT id FROM bronze.orders UNION SELECT id FROM bronze.customers",
    ),
}

MERGE = (
    "MERGE INTO silver.customers t USING (SELECT DISTINCT id FROM bronze.customers) s"
    " ON t.id = s.id WHEN NOT MATCHED THEN INSERT *"
)


def session(jars: Path, warehouse: Path, url: str) -> SparkSession:
    # Spark would otherwise run a step's function in whichever Python is on the PATH.
    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {
        "spark.driver.memory": "2g",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraClassPath": f"{jars}/*",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.sources.default": "delta",
        "spark.sql.warehouse.dir": str(warehouse),
        "spark.sql.shuffle.partitions": "1",
        "spark.databricks.delta.snapshotPartitions": "1",
        # These are the properties that the manual gives, and gzip besides.
        "spark.extraListeners": "io.openlineage.spark.agent.OpenLineageSparkListener",
        "spark.openlineage.transport.type": "http",
        "spark.openlineage.transport.url": url.removesuffix("/api/v1"),
        "spark.openlineage.transport.auth.type": "api_key",
        "spark.openlineage.transport.auth.apiKey": KEY,
        "spark.openlineage.transport.compression": "gzip",
    }
    return SparkSession.builder.master("local[4]").config(map=settings).getOrCreate()


class Night:
    """The steps, each of which leaves the lake in another state."""

    def __init__(self, spark: SparkSession, folder: Path) -> None:
        self.spark = spark
        self.folder = folder

    def build(self) -> None:
        for schema in ("bronze", "silver", "gold"):
            self.spark.sql(f"CREATE SCHEMA {schema} LOCATION '{self.folder}/lake/{schema}'")
        self.spark.sql("CREATE TABLE bronze.orders AS SELECT 1L id")
        self.spark.sql("CREATE TABLE bronze.customers AS SELECT 100L id")
        self.spark.sql("CREATE TABLE silver.orders AS SELECT id FROM bronze.orders")
        self.spark.sql("CREATE TABLE silver.customers (id LONG)")
        self.spark.sql(MERGE)
        self.build_gold()

    def build_gold(self) -> None:
        both = self.spark.table("silver.orders").union(self.spark.table("silver.customers"))
        both.write.mode("overwrite").saveAsTable("gold.ids")

    def load_both_sources(self) -> None:
        self.spark.sql("INSERT INTO bronze.orders VALUES (2)")
        self.spark.sql("INSERT INTO bronze.customers VALUES (101)")

    def merge_from_a_subquery(self) -> None:
        self.spark.sql(MERGE)

    def load_during_an_overwrite(self) -> None:
        reading, loaded = self.folder / "reading", self.folder / "loaded"

        def wait(number: int) -> int:
            reading.touch()
            while not loaded.exists():
                time.sleep(0.1)
            return number

        def load() -> None:
            while not reading.exists():
                time.sleep(0.1)
            self.spark.sql("INSERT INTO bronze.orders VALUES (3)")
            loaded.touch()

        loader = Thread(target=load, daemon=True)
        loader.start()
        slow = self.spark.table("bronze.orders").select(udf(wait, "long")("id").alias("id"))
        slow.write.mode("overwrite").saveAsTable("silver.orders")
        loader.join()
        self.build_gold()

    def fail_an_overwrite(self) -> None:
        try:
            self.spark.sql(
                "INSERT OVERWRITE silver.orders SELECT id div (id - 3) FROM bronze.orders"
            )
        except (PySparkException, Py4JJavaError) as error:
            # Spark gives the error bare, or inside a failed write that PySpark does not translate.
            if "DIVIDE_BY_ZERO" not in str(error):
                raise
            return
        raise AssertionError("The overwrite was meant to fail.")

    def insert_by_hand(self) -> None:
        self.spark.sql("INSERT INTO silver.orders VALUES (1)")

    def refresh_everything(self) -> None:
        self.spark.sql("INSERT OVERWRITE silver.orders SELECT id FROM bronze.orders")
        self.build_gold()

    def backfill_from_a_scratch_table(self) -> None:
        self.spark.sql("CREATE TABLE bronze.scratch AS SELECT 1L id")
        self.spark.sql("INSERT INTO silver.orders SELECT id FROM bronze.scratch")
        self.spark.sql("DROP TABLE bronze.scratch")
        self.build_gold()

    def steps(self) -> list[Callable[[], None]]:
        return [
            self.build,
            self.load_both_sources,
            self.merge_from_a_subquery,
            self.load_during_an_overwrite,
            self.fail_an_overwrite,
            self.insert_by_hand,
            self.refresh_everything,
            self.backfill_from_a_scratch_table,
        ]

    def truth(self) -> dict[str, tuple[str, list[str]]]:
        """A table is stale if it lacks a row that it should have."""
        answers = {}
        for table, (sources, query) in DERIVED.items():
            lacks = self.spark.sql(f"({query}) EXCEPT SELECT id FROM {table}").count() > 0
            status = "stale" if lacks else "fresh"
            answers[f"lake.{table}"] = (status, [f"lake.{source}" for source in sources])
        return answers


def get(url: str) -> Any:
    request = urllib.request.Request(url, headers={"x-api-key": KEY})
    # A proxy in the environment must not get a call that is meant for this machine.
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)


def play(night: Night, url: str) -> bool:
    right = True
    for step in night.steps():
        step()
        wanted = night.truth()
        # The agent sends from a queue of its own, and the next pass finds a dropped table.
        night.spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty(120_000)
        time.sleep(3)
        assets = get(f"{url}/staleness")["assets"]
        found = {
            each["id"]: (each["status"], each["sources"]) for each in assets if each["sources"]
        }
        stale = [table for table, (status, _) in wanted.items() if status == "stale"]
        print(f"{step.__name__.replace('_', ' ')}: {len(stale)} of {len(wanted)} lack rows")
        if found != wanted:
            right = False
            print(f"wrong after {step.__name__}: {wanted} is not {assets}", file=sys.stderr)
    return right


def main(freshet: str, jars: Path, folder: Path) -> int:
    (folder / "lake").mkdir()
    config = folder / "freshet.yaml"
    config.write_text("lakes: {lake: {url: lake}}\n")
    command = [
        freshet,
        "serve",
        "--config",
        str(config),
        "--port",
        "0",
        "--interval",
        "1s",
        "--json",
    ]
    environment = {**os.environ, "FRESHET_REPORT_KEYS": KEY}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            url = json.loads(server.stdout.readline())["url"]
            with session(jars, folder / "warehouse", url) as spark:
                return 0 if play(Night(spark, folder), url) else 1
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
