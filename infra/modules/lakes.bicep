// Works out from freshet.yaml which containers are read, written and watched. It follows the rules
// of LakeAddress, DropReader and GateReader, and LakeWiringIT compares the two.
import { Account, Inbox, LakeAccount } from 'types.bicep'

param name string
param config object
param settings object
param accounts { *: Account }
param appPrincipalId string
param inbox Inbox

func fill(text string, settings object) string =>
  trim(reduce(items(settings), text, (filled, entry) => replace(string(filled), '\${${entry.key}}', entry.value)))

// loadYamlContent leaves merge keys (<<) as they are, and reads a key with no value as ''.
func own(entry object) object =>
  toObject(
    filter(items(entry), field => field.key != '<<' && field.value != ''),
    field => field.key,
    field => field.value
  )

func mergeOnce(entry object) object => reduce(array(entry[?'<<'] ?? []), own(entry), (sum, base) => union(base, sum))

func merged(entry object) object => own(reduce(range(0, 8), entry, (sum, level) => mergeOnce(any(sum))))

func named(entries object) array => map(items(entries), entry => { key: entry.key, value: merged(entry.value) })

// Both forms of address become [host, container, ...folders].
func hostFirst(parts string[]) string[] =>
  concat([last(split(parts[1], '@'))], contains(parts[1], '@') ? [split(parts[1], '@')[0]] : [], skip(parts, 2))

func segments(url string) string[] => hostFirst(filter(split(url, '/'), part => !empty(part)))

func folded(text string) string => toLower(trim(text))

// A colon can also stand inside a date's placeholder.
func namesLake(file string) bool => contains(split(split(file, '{')[0], '/')[0], ':')

func pathOf(file string) string => trim(namesLake(file) ? join(skip(split(file, ':'), 1), ':') : file)

// All the files of an entry share what comes before its first date or wildcard.
func fixedStart(path string) string => split(split(startsWith(path, '/') ? skip(path, 1) : path, '{')[0], '*')[0]

// Of a pattern, only the two ends are compared.
func mayMatch(parts string[], id string) bool =>
  length(parts) == 1 ? id == parts[0] : startsWith(id, parts[0]) && endsWith(id, last(parts)!)

func filesOf(id string, files array) array =>
  filter(files, file => startsWith(id, 'files.') && mayMatch(split(replace(id, '?', '*'), '*'), file.id))

// Bicep sorts an object's keys, so it cannot tell which of the files that a pattern matches is the first.
func lakesOf(id string, files array) array =>
  empty(filesOf(id, files)) ? [split(id, '.')[0]] : map(filesOf(id, files), file => file.lake)

func firstOf(values array, settings object) string => empty(values) ? '' : folded(fill(string(values[0]), settings))

func firstAsset(gate object, settings object) string =>
  replace(firstOf(concat(array(gate.?sources ?? []), array(gate.?views ?? [])), settings), '`', '')

// It is empty for a gate that has only after, and no lake in its marker.
func ownMarkerLakes(gate object, settings object, files array) array =>
  contains(fill(gate.?marker ?? '', settings), ':')
    ? [folded(split(fill(gate.marker, settings), ':')[0])]
    : empty(firstAsset(gate, settings)) ? [] : lakesOf(firstAsset(gate, settings), files)

func isOn(flag string) bool => contains(['true', 'yes', 'on'], toLower(flag))

var configured = own(config).?lakes ?? {}

var files = map(items(merged(own(config).?files ?? {})), file => {
  id: 'files.${folded(file.key)}'
  lake: namesLake(fill(file.value, settings)) ? folded(split(fill(file.value, settings), ':')[0]) : ''
  start: fixedStart(pathOf(fill(file.value, settings)))
})

var gates = map(named(own(config).?gates ?? {}), gate => {
  shadow: isOn(string(gate.value.?shadow ?? false))
  lakes: ownMarkerLakes(gate.value, settings, files)
})

// A shadow gate writes nothing.
var writers = filter(gates, gate => !gate.shadow)

// A gate that names no lake writes to that of a gate before it, which is among these too.
var markerLakes = flatten(map(writers, gate => gate.lakes))

// A lake with a connection string does not use the identity.
var byIdentity = map(filter(named(configured), lake => lake.value.?connectionString == null), lake => {
  segments: segments(fill(lake.value.url, settings))
  takesMarkers: length(configured) == 1 ? !empty(writers) : contains(markerLakes, toLower(lake.key))
  drops: map(filter(files, file => length(configured) == 1 || file.lake == toLower(lake.key)), file => file.start)
})

// OneLake's roles and events are set in Fabric.
var lakes = map(filter(byIdentity, lake => !contains(toLower(lake.segments[0]), '.fabric.')), lake => {
  account: toLower(split(lake.segments[0], '.')[0])
  container: lake.segments[1]
  folder: join(map(skip(lake.segments, 2), part => '${uriComponentToString(part)}/'), '')
  takesMarkers: lake.takesMarkers
  drops: lake.drops
})

var lakeAccounts = map(union(map(lakes, lake => lake.account), []), accountName => {
  name: accountName
  subscriptionId: accounts[?accountName].?subscriptionId ?? subscription().subscriptionId
  resourceGroup: accounts[?accountName].?resourceGroup ?? resourceGroup().name
  events: accounts[?accountName].?events ?? true
  topic: accounts[?accountName].?systemTopic ?? '${accountName}-events'
  topicExists: accounts[?accountName].?systemTopic != null
  lakes: filter(lakes, lake => lake.account == accountName)
})

module wiring 'lake-account.bicep' = [
  for account in lakeAccounts: {
    name: '${name}-${account.name}'
    params: {
      name: name
      account: account
      appPrincipalId: appPrincipalId
      inbox: inbox
    }
  }
]

output withEvents LakeAccount[] = filter(lakeAccounts, account => account.events)
