// A module of its own, because a loop cannot run over another module's output, but can over a parameter.
import { Inbox, LakeAccount } from 'types.bicep'

param name string
param accounts LakeAccount[]
param inbox Inbox

func subject(lake object) string => '/blobServices/default/containers/${lake.container}/blobs/${lake.folder}'

module subscriptions 'lake-events.bicep' = [
  for account in accounts: {
    scope: resourceGroup(account.subscriptionId, account.resourceGroup)
    name: '${name}-${account.name}-events'
    params: {
      name: name
      topicName: account.topic
      prefixes: map(account.lakes, lake => subject(lake))
      dropPrefixes: flatten(map(account.lakes, lake => map(lake.drops, drop => '${subject(lake)}${drop}')))
      inbox: inbox
    }
  }
]
