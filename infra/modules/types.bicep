@export()
@sealed()
type Account = {
  resourceGroup: string?
  subscriptionId: string?

  @description('An account takes only one system topic. Name it if there is one already.')
  systemTopic: string?

  @description('False leaves the account to polling.')
  events: bool?
}

@export()
@sealed()
@description('The custom endpoint of a Fabric eventstream, read with the identity of the app.')
type Eventstream = {
  namespace: string
  eventHub: string
  consumerGroup: string
}

@export()
@sealed()
@description('Requires an Entra token or session as well as the API key.')
type Entra = {
  clientId: string

  @description('More paths that need only the key, for callers that cannot send a token.')
  openPaths: string[]?
}

@export()
@description('Where Event Grid delivers, in the storage account of the app.')
type Inbox = {
  account: string
  accountId: string
  queue: string
}

@export()
@description('A storage account that holds lakes, with its defaults filled in.')
type LakeAccount = {
  name: string
  subscriptionId: string
  resourceGroup: string
  events: bool
  topic: string
  topicExists: bool
  lakes: { container: string, folder: string, takesMarkers: bool, drops: string[] }[]
}
