#!/usr/bin/env node
import { runProgram } from '../../src/cli/program';

await runProgram();
