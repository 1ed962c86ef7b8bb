# An hourly feed, a month end, a dropped file, a stream and a chain. docs/guide.md explains each.
days: [mon, tue, wed, thu, fri]
holidays: [DE-BY, 2026-12-28..2026-12-31]

lakes:
  bronze: { url: Bronze.Lakehouse }
  silver: { url: Silver.Lakehouse }
  gold: { url: Gold.Lakehouse }

files:
  fx: "bronze:Files/drop/fx_{date:yyyyMMdd}*.csv"

gates:
  intraday: { sources: [bronze.dbo.trades], every: 1h, deadline: 20m }
  close: { views: [gold.finance.*], onlyOn: [business day 3], carryOver: true }
  silver:
    sources: [bronze.dbo.orders, bronze.dbo.clicks, bronze.dbo.budget, files.fx]
    views: [silver.*]
    due: { bronze.dbo.budget: last business day }
    notBefore: "05:00"
    freshWithin: { bronze.dbo.clicks: 10m }
    quietFor: { bronze.dbo.orders: 5m }
    minRows: { bronze.dbo.orders: 50% }
    partition:
      bronze.dbo.orders: { column: order_date, offset: -1, offsetIn: businessDays }
  gold: { after: [silver], views: [gold.*] }
