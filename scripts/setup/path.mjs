// Prints a PATH that has the project's tools first.
import "./shell.mjs";

console.log(process.env.PATH);
