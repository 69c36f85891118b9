import { dirname, join } from 'node:path';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { AppModule } from './app.module.js';
import { registerSchemas } from './toolwright.gen.js';

async function bootstrap(): Promise<void> {
  // Compiled code has no types left to read, so `toolwright generate` has written them down.
  registerSchemas();
  const app = await NestFactory.create<NestExpressApplication>(AppModule);
  app.useStaticAssets(join(dirname(process.argv[1] ?? '.'), 'page'));
  app.enableShutdownHooks();
  await app.listen(process.env.PORT ?? 3000, '127.0.0.1');
  console.log(`The support desk is at ${await app.getUrl()}`);
}

void bootstrap();
