"""Has Spark print each table's newest commit and lineage property, one JSON line each.

Usage: spark.py FOLDER_OF_TABLES FOLDER_OF_DELTA_JARS
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from pyspark.sql import SparkSession

# Freshet reads this many tables at once. One session takes queries from many threads, and most of
# each query's time is spent in the driver, so one at a time would leave cores idle.
THREADS = 16


def session(jars: Path) -> SparkSession:
    return (
        SparkSession.builder.master("local[*]")
        .config("spark.driver.memory", "2g")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.extraClassPath", f"{jars}/*")
        .config("spark.log.level", "ERROR")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"
        )
        # By default it splits even a tiny log into dozens of tasks, which would slow it here.
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        .getOrCreate()
    )


def describe(spark: SparkSession, folder: Path) -> dict[str, object]:
    table = f"delta.`{folder}`"
    commit = spark.sql(f"DESCRIBE HISTORY {table} LIMIT 1").collect()[0]
    properties = dict(spark.sql(f"SHOW TBLPROPERTIES {table}").collect())
    return {
        "name": folder.name,
        "version": commit.version,
        "time": round(commit.timestamp.timestamp() * 1000),
        "sources": properties.get("fabric.source.entities", ""),
    }


if __name__ == "__main__":
    with session(Path(sys.argv[2])) as running, ThreadPoolExecutor(THREADS) as pool:
        for row in pool.map(partial(describe, running), sorted(Path(sys.argv[1]).iterdir())):
            print(json.dumps(row))
