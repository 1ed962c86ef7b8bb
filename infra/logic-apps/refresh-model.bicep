// Waits until a gate is confirmed, and then refreshes a Power BI semantic model.

@description('The FRESHET_URL output of the main deployment.')
param freshetUrl string

@description('The FRESHET_VAULT output. The vault must be in this resource group.')
param vaultName string

param gate string
param workspaceId string
param semanticModelId string

@description('Up to 80 characters. By default it is made from the name of the gate.')
param name string = length(gate) <= 64
  ? 'freshet-refresh-${replace(gate, ' ', '-')}'
  : 'freshet-refresh-${uniqueString(gate)}'

@description('When to start waiting. It waits for the period whose window holds two minutes past this hour.')
@minValue(0)
@maxValue(23)
param hour int = 4

@description('A Windows time zone name, such as W. Europe Standard Time.')
param timeZone string = 'UTC'

param location string = resourceGroup().location

module workflow '../modules/workflow.bicep' = {
  name: 'workflow-${uniqueString(name)}'
  params: {
    name: name
    location: location
    definition: loadJsonContent('refresh-model.json')
    vaultName: vaultName
    readable: ['freshet-read-key']
    values: {
      freshetUrl: freshetUrl
      gate: gate
      workspaceId: workspaceId
      semanticModelId: semanticModelId
      hour: hour
      timeZone: timeZone
    }
  }
}

@description('Add this identity to the Power BI workspace as a Contributor.')
output principalId string = workflow.outputs.principalId
