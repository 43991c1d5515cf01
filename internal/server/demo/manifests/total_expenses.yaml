schema_version: "1.2"
skill:
  namespace: finance.travel
  name: total_expenses
  version: 1.0.0
  title: Trip expenses
  description: >-
    Adds up the receipts of a trip, paid in several currencies, into one total.
    It uses sample rates, not market data, and files no claim.
  category: finance
  tags: [finance, travel]
  intents:
    - positive: Add up my travel expenses from these receipts
    - positive: 合计这次出差的全部费用
    - negative: Book me a hotel
  examples:
    - query: What did the trip cost, with 90 euros for the hotel and 3000 yen for dinner?
      params:
        currency: USD
        expenses: [{amount: 90, currency: EUR}, {amount: 3000, currency: JPY}]
      smoke: true
  input_schema:
    type: object
    required: [expenses, currency]
    additionalProperties: false
    properties:
      currency: {type: string, pattern: "^[A-Za-z]{3}$", description: ISO 4217 code of the total, example: USD}
      expenses:
        type: array
        description: The receipts
        minItems: 1
        maxItems: 1000
        items:
          type: object
          required: [amount, currency]
          additionalProperties: false
          properties:
            amount: {type: number, minimum: 0, maximum: 1000000000000, description: What was paid, example: 90}
            currency: {type: string, pattern: "^[A-Za-z]{3}$", description: ISO 4217 code of the payment, example: EUR}
  output_schema:
    type: object
    required: [total, source]
    properties:
      total: {type: number, description: "The sum, to two decimals"}
      source: {type: string, description: Where the rates come from}
  errors:
    - code: UNKNOWN_CURRENCY
      description: There is no sample rate for one of the currencies.
  dependencies: [finance.currency/get_exchange_rate@^1.0.0]
  idempotent: true
