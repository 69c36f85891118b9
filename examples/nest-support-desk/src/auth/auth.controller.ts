import { Body, Controller, Post } from '@nestjs/common';
import { IsString } from 'class-validator';
import { AuthService } from './auth.service.js';
import { Public } from './guards.js';

class LoginDto {
  @IsString()
  name!: string;

  @IsString()
  password!: string;
}

@Controller()
export class AuthController {
  constructor(private readonly auth: AuthService) {}

  @Public(true)
  @Post('login')
  logIn(@Body() { name, password }: LoginDto) {
    return { token: this.auth.logIn(name, password) };
  }
}
