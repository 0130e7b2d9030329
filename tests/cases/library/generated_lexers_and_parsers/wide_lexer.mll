{ open Wide }
rule token = parse
  | ' '+ { token lexbuf }
  | '\n' { Lexing.new_line lexbuf; token lexbuf }
  | ['0'-'9']+ as n { T0 (int_of_string n) }
  | ['0'-'9']+ '.' ['0'-'9']+ as x { REAL (float_of_string x) }
  | (['a'-'z']+ as name) '_'* ('.' (['a'-'z'] as field))? { WORD (name, field) }
  | '"' ([^ '"']* as text) '"' { QUOTED text }
  | '!' { T13 13 } | '(' { OPEN } | ')' { CLOSE } | ';' { SEMI } | '+' { PLUS }
  | eof { EOF }
