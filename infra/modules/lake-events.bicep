import { Inbox } from 'types.bicep'

param name string
param topicName string
param prefixes string[]
param dropPrefixes string[]
param inbox Inbox

// A subscription takes 25 filter values in all. Past that, the app drops other folders' events itself.
var inLakes = length(prefixes) <= 20 ? [{ key: 'subject', operatorType: 'StringBeginsWith', values: prefixes }] : []

// Spark renames a commit into place, and delta-rs uploads it. Other files come in the same two ways.
var published = ['Microsoft.Storage.BlobCreated', 'Microsoft.Storage.BlobRenamed']

// Filters are ANDed, and a folder's name does not end in .json, so one subscription cannot take both.
var filters = {
  commits: {
    includedEventTypes: published
    subjectEndsWith: '.json'
    advancedFilters: concat(inLakes, [
      { key: 'subject', operatorType: 'StringContains', values: ['/_delta_log/0'] }
      { key: 'subject', operatorType: 'StringNotContains', values: ['.checkpoint.', '.compacted.'] }
      // These announce a file that is still empty.
      { key: 'data.api', operatorType: 'StringNotIn', values: ['CreateFile', 'SftpCreate'] }
    ])
  }
  deletions: {
    includedEventTypes: ['Microsoft.Storage.DirectoryDeleted', 'Microsoft.Storage.DirectoryRenamed']
    advancedFilters: concat(inLakes, [
      // Writers' scratch folders, folders inside a log, and partitions.
      { key: 'subject', operatorType: 'StringNotContains', values: ['/_temporary', '/_delta_log/', '='] }
    ])
  }
}

// A filter value takes 512 characters.
var drops = union(map(dropPrefixes, prefix => take(prefix, 512)), [])

// Without its prefixes a subscription would pass every data file, so each 20 get one of their own.
var dropFilters = toObject(range(0, (length(drops) + 19) / 20), i => 'files-${i + 1}', i => {
  includedEventTypes: published
  advancedFilters: [
    { key: 'subject', operatorType: 'StringBeginsWith', values: take(skip(drops, i * 20), 20) }
    { key: 'subject', operatorType: 'StringNotContains', values: ['/_delta_log/'] }
    // SftpWrite announces a part of an upload, and SftpCommit its end.
    { key: 'data.api', operatorType: 'StringNotIn', values: ['CreateFile', 'SftpCreate', 'SftpWrite'] }
  ]
})

resource topic 'Microsoft.EventGrid/systemTopics@2022-06-15' existing = {
  name: topicName
}

// There are no dead letters, because a topic would need to write every blob in the account that takes
// them, and ours holds the app's code. A pass finds whatever a lost event would have announced.
resource subscriptions 'Microsoft.EventGrid/systemTopics/eventSubscriptions@2022-06-15' = [
  for entry in items(union(filters, dropFilters)): {
    parent: topic
    name: '${name}-${entry.key}'
    properties: {
      filter: entry.value
      eventDeliverySchema: 'EventGridSchema'
      deliveryWithResourceIdentity: {
        identity: { type: 'SystemAssigned' }
        destination: {
          endpointType: 'StorageQueue'
          properties: { resourceId: inbox.accountId, queueName: inbox.queue }
        }
      }
    }
  }
]
