import { a1111 } from './a1111';
import { comfyui } from './comfyui';
import { gemini } from './gemini';
import { iopaint } from './iopaint';
import { openai } from './openai';
import type { Adapter, ServiceKind } from './service';

export const ADAPTERS: Record<ServiceKind, Adapter> = { openai, gemini, comfyui, a1111, iopaint };
