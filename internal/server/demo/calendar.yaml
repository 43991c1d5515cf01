openapi: 3.1.0
info: {title: Calendar, version: 1.0.0}
servers:
  - url: /calendar
paths:
  /days/{day}:
    get:
      operationId: getWeekday
      summary: Tells which weekday any Gregorian day falls on.
      parameters:
        - {name: day, in: path, required: true, schema: {type: string, format: date, examples: ["2000-01-01"]}}
      responses:
        "200":
          description: The weekday's English name.
          content:
            application/json:
              schema:
                type: object
                required: [weekday]
                properties:
                  weekday: {type: string}
        "400":
          description: There is no such day.
