import { Module, ValidationPipe } from '@nestjs/common';
import { APP_PIPE } from '@nestjs/core';
import { ToolwrightModule } from 'toolwright/nest';
import { AuthModule } from './auth/auth.module.js';
import { DatabaseModule } from './database.js';
import { chooseModel } from './support/model.js';
import { SupportModule } from './support/support.module.js';

@Module({
  imports: [
    ToolwrightModule.forRootAsync({ useFactory: () => ({ model: chooseModel() }) }),
    DatabaseModule,
    AuthModule,
    SupportModule,
  ],
  providers: [{ provide: APP_PIPE, useValue: new ValidationPipe({ whitelist: true }) }],
})
export class AppModule {}
