type ' a'b t = { f : ' c' 'd. (' c' as ' e'f) -> &' r' mut ' a'b }
