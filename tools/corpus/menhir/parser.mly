%token <float> NUMBER
%token <string> NAME
%token LET IN EQUAL PLUS TIMES OPEN CLOSE END
%nonassoc IN
%left PLUS
%left TIMES
%start <(string * float) list -> float> line
%type <(string * float) list -> float> term

%%

line: t = term END { t }

term:
  | x = NUMBER { fun _ -> x }
  | name = NAME { fun names -> Option.value (List.assoc_opt name names) ~default:0. }
  | a = term PLUS b = term { fun names -> a names +. b names }
  | a = term TIMES b = term { fun names -> a names *. b names }
  | LET name = NAME EQUAL a = term IN b = term { fun names -> b ((name, a names) :: names) }
  | OPEN t = term CLOSE { t }
