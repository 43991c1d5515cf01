schema_version: "1.2"
skill:
  namespace: math
  name: count_primes
  version: 1.0.0
  title: Prime count
  description: >-
    Counts the prime numbers up to a limit, as a long task that reports its progress.
    It does not list them.
  category: math
  tags: [math]
  intents:
    - positive: How many primes are there below twenty million?
    - positive: 一千万以内有几个质数
  examples:
    - query: How many primes are there up to 1000?
      params: {up_to: 1000}
      smoke: true
  input_schema:
    type: object
    required: [up_to]
    additionalProperties: false
    properties:
      up_to: {type: integer, minimum: 1, maximum: 50000000, description: The last number to try, example: 20000000}
  output_schema:
    type: object
    required: [primes]
    properties:
      primes: {type: integer, description: How many there are}
  idempotent: true
