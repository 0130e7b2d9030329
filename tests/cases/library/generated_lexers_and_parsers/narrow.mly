/* One token has an argument, so it has no tag. */
%token <int> DIGIT
%token MINUS END
%start sum
%type <int> sum
%%
sum: END { 0 } | DIGIT sum { $1 + $2 } | MINUS sum { - $2 };
