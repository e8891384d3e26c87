openapi: 3.1.0
info:
  title: Tea shop
  version: 1.0
servers:
  - url: https://{region}.shop.test/v1
    variables:
      region: {default: eu}
paths:
  /teas:
    get:
      operationId: teas/list
      summary: List teas
      tags: [tea]
      parameters:
        - $ref: parts/common.yaml#/Limit
        - name: filter[origin]
          in: query
          schema: {type: string, enum: [IN, NO, 2024-01-01]}
      responses:
        200: {description: The teas.}
    post:
      operationId: addTea
      summary: Add a tea
      tags: [tea]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Tea"}
      responses:
        201: {description: The new tea.}
  /teas/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    patch:
      operationId: renameTea
      summary: Rename a tea
      tags: [tea]
      requestBody:
        content:
          application/merge-patch+json:
            schema:
              properties:
                name: {type: string}
                note: {type: [string, "null"]}
      responses:
        204: {description: Done.}
  /orders/{id}:
    delete:
      operationId: delete
      summary: Cancel an order
      description: Use refunds instead.
      deprecated: true
      tags: [order]
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: Authorization, in: header, required: true, schema: {type: string}}
      responses:
        204: {description: Done.}
components:
  schemas:
    Tea:
      allOf:
        - $ref: parts/common.yaml#/Named
        - properties:
            grams: {type: integer, minimum: 1}
            blendOf:
              type: array
              items: {$ref: "#/components/schemas/Tea"}
