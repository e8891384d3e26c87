Limit:
  name: limit
  in: query
  description: Teas on a page.
  schema: {type: integer, default: 20, maximum: 100}
Named:
  type: object
  required: [id, name]
  properties:
    id: {type: integer, readOnly: true}
    name: {type: string}
