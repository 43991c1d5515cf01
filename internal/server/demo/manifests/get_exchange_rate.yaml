schema_version: "1.2"
skill:
  namespace: finance.currency
  name: get_exchange_rate
  version: 1.0.0
  title: Exchange rate
  description: >-
    Gives the exchange rate between two currencies, and converts an amount.
    The rates are fixed samples, not market data. It does not trade.
  category: finance
  tags: [finance, currency]
  intents:
    - positive: What is a dollar worth in euros?
    - positive: Convert 250 pounds to Japanese yen
    - positive: 今天美元兑人民币的汇率是多少
    - positive: 一百英镑能换多少港币
    - negative: Buy me 100 dollars
  examples:
    - query: How many euros is 100 dollars?
      params: {from: USD, to: EUR, amount: 100}
      smoke: true
  input_schema:
    type: object
    required: [from, to]
    additionalProperties: false
    properties:
      from: {type: string, pattern: "^[A-Za-z]{3}$", description: ISO 4217 code of the currency held, example: USD}
      to: {type: string, pattern: "^[A-Za-z]{3}$", description: ISO 4217 code of the currency wanted, example: EUR}
      amount: {type: number, minimum: 0, maximum: 1000000000000, default: 1, description: How much to convert, example: 100}
  output_schema:
    type: object
    required: [rate, converted, source]
    properties:
      rate: {type: number, description: Units of the wanted currency for one of the held}
      converted: {type: number, description: "The amount in the wanted currency, to two decimals"}
      source: {type: string, description: Where the rate comes from}
  errors:
    - code: UNKNOWN_CURRENCY
      description: There is no sample rate for that currency.
  idempotent: true
