import "imports_itself" as me;
