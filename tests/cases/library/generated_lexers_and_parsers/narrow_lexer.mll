rule token = parse
  | ['0'-'9'] as c { Narrow.DIGIT (Char.code c - 48) }
  | '-' { Narrow.MINUS }
  | eof { Narrow.END }
